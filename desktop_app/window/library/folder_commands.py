"""Adding, removing and moving folders, and the library itself."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core import Control
from desktop_app.state.wording import bytes_text, duration_text, name_text, path_text, plural, tr
from desktop_app.window.library.indexing import Indexing
from desktop_app.window.library.overview import Overview
from desktop_app.window.services import Services
from desktop_app.window.widgets.banner import Banner

if TYPE_CHECKING:
    from core import Estimate


class FolderCommands(QObject):
    library_moved = Signal()
    folder_located = Signal()
    removing_samples = Signal()

    def __init__(self, services: Services, overview: Overview, indexing: Indexing, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._overview, self._indexing = services, overview, indexing
        self._folders, self._messages = services.engine.folders, services.messages
        self.estimate, self.offline = Banner(), Banner()
        self._estimating = Control()
        self._offline_paths: list[Path] = []
        overview.changed.connect(self._update_banners)

    def choose(self) -> None:
        self._messages.ask_folder(tr("Choose a folder of photos"), self.add)

    def add(self, path: Path) -> None:
        self._change(lambda: self._folders.add(path), lambda: self._estimate(path))

    def add_samples(self) -> None:
        self._change(self._services.engine.samples.add)

    def remove(self, path: Path) -> None:
        if path == (samples := self._services.engine.samples).folder:  # Samples need no confirmation.
            self.removing_samples.emit()
            self._change(samples.remove)
            return
        self._messages.confirm(
            tr("Remove “{name}” from Lookalike?", name=name_text(path)),
            _removal_text(path),
            tr("Remove"),
            lambda: self._change(
                lambda: self._folders.remove(path), saying=tr("Removing “{name}”…", name=name_text(path))
            ),
        )

    def exclude_within(self, root: Path) -> None:
        self._messages.ask_folder(tr("Choose a subfolder to leave out"), self._exclude, start=root)

    def exclude(self, path: Path) -> None:
        self._messages.confirm(
            tr("Leave out “{name}”?", name=name_text(path)),
            _removal_text(path),
            tr("Leave out"),
            lambda: self._exclude(path),
        )

    def include(self, path: Path) -> None:
        self._change(lambda: self._folders.include(path))

    def locate(self, old: Path) -> None:
        self._messages.ask_folder(
            tr("Where is “{name}” now?", name=name_text(old)),
            lambda new: self._change(lambda: self._folders.relocate(old, new), self.folder_located.emit),
        )

    def rescan(self) -> None:
        self._messages.show_toast(tr("Looking for new and changed photos"))
        self._indexing.request()

    def retry_problems(self) -> None:
        self._change(self._services.engine.photos.retry_problems)

    def move_library(self) -> None:
        engine = self._services.engine

        def move(place: Path) -> None:
            # If the chosen folder is not empty, the library goes in a subfolder.
            self._messages.show_toast(tr("Moving the library…"))
            self._indexing.between_runs(
                lambda: engine.move_library(place / "Lookalike library" if any(place.iterdir()) else place),
                report,
            )

        def report(_: object) -> None:
            self._messages.show_toast(
                tr("The library is now in {path}", path=path_text(engine.catalogue.folder))
            )
            self.library_moved.emit()

        self._messages.ask_folder(tr("Choose where to keep the library"), move)

    def close(self) -> None:
        self._estimating.cancel()

    def _exclude(self, path: Path) -> None:
        self._change(
            lambda: self._folders.exclude(path), saying=tr("Leaving out “{name}”…", name=name_text(path))
        )

    def _change(
        self, work: Callable[[], object], then: Callable[[], object] | None = None, saying: str = ""
    ) -> None:
        def done(_: object) -> None:
            self._indexing.request()
            self._overview.reload()
            if then:
                then()

        if saying:
            self._messages.show_toast(saying)
        self._services.queues.changes.submit_change(work, done)

    def _estimate(self, path: Path) -> None:
        engine, share = self._services.engine, self._services.preferences.processor_percent / 100

        def show(estimate: "Estimate") -> None:
            title = plural(
                "“{name}” has {n} photo", "“{name}” has {n} photos", estimate.photos, name=name_text(path)
            )
            if estimate.bytes and self._overview.working:
                text = tr(
                    "Reading them takes about {time} and {space} of disk space. You can search meanwhile.",
                    time=duration_text(estimate.seconds),
                    space=bytes_text(estimate.bytes),
                )
                self.estimate.display(title, text)
            else:
                self._messages.show_toast(title)

        self._services.queues.long_reads.submit(
            lambda: engine.indexer.estimate(path, self._estimating, share), show
        )

    def _update_banners(self) -> None:
        if not self._overview.working:
            self.estimate.hide()
        offline = [folder.path for folder in self._overview.folders if folder.offline]
        if not offline:
            self.offline.hide()
        elif offline != self._offline_paths:
            self.offline.display(
                tr("“{name}” is offline", name=name_text(offline[0])),
                tr("Its photos can still be searched. Plug its disk in, or say where it has moved to."),
                [(tr("Locate…"), lambda: self.locate(offline[0]))],
                caution=True,
            )
        self._offline_paths = offline


def _removal_text(path: Path) -> str:
    return tr(
        "The photos stay where they are, in {path}. Lookalike forgets all it knows of them.",
        path=path_text(path),
    )
