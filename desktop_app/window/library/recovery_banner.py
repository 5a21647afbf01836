"""Says that the catalogue was damaged or missing, and lets the user delete the damaged file."""

from desktop_app.state.wording import path_text, tr
from desktop_app.window.library.overview import Overview
from desktop_app.window.services import Services
from desktop_app.window.widgets.banner import Banner


class RecoveryBanner(Banner):
    def __init__(self, services: Services, overview: Overview) -> None:
        super().__init__()
        self._services, self._overview = services, overview
        self._announced: tuple = ()
        overview.changed.connect(self._follow)

    def _follow(self) -> None:
        recoveries = self._overview.status.recoveries if self._overview.status else ()
        if not recoveries:
            self.hide()
        elif recoveries != self._announced:
            text = "\n".join(f"{path_text(path)}: {report}." for path, report in recoveries)
            choices = [(tr("Let it go…"), self._ask)]
            self.display(tr("The library has been repaired"), text, choices, caution=True)
        self._announced = recoveries

    def _ask(self) -> None:
        self._services.messages.confirm(
            tr("Delete the old catalogues?"),
            tr("Lookalike has taken all that it can read from them. No photo is deleted."),
            tr("Delete"),
            self._discard,
        )

    def _discard(self) -> None:
        catalogue = self._services.engine.catalogue
        self._services.queues.changes.submit_change(
            catalogue.discard_old_catalogues, lambda _: self._overview.reload()
        )
