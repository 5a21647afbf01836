"""The window's controllers, and how they hear of each other."""

from PySide6.QtCore import QObject, Signal

from desktop_app.window.browse.copying import Copying
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.browse.spotlight import Spotlight
from desktop_app.window.library.folder_commands import FolderCommands
from desktop_app.window.library.indexing import Indexing
from desktop_app.window.library.model_setup import ModelSetup
from desktop_app.window.library.overview import Overview
from desktop_app.window.library.recovery_banner import RecoveryBanner
from desktop_app.window.search.saving import Saving
from desktop_app.window.search.searches import Searches
from desktop_app.window.search.teaching import Teaching
from desktop_app.window.shell.arrivals import Arrivals
from desktop_app.window.shell.services import Services


class Parts(QObject):
    warmed_up = Signal()

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self.services = services
        self.overview = Overview(services, self)
        self.indexing = Indexing(services, self.overview, self)
        self.recovery = RecoveryBanner(services, self.overview)
        self.model = ModelSetup(services, self)
        self.folders = FolderCommands(services, self.overview, self.indexing, self)
        self.searches = Searches(services, self)
        self.gallery = Gallery(services, self.searches, self)
        self.spotlight = Spotlight(services, self.gallery, self.searches, self)
        self.copying = Copying(services, self)
        self.saving = Saving(services, self.searches, self)
        self.teaching = Teaching(services, self.searches, self.gallery, self)
        self.arrivals = Arrivals(services, self.searches, self.folders)
        self._at_work = False
        for lane in services.lanes.all:
            lane.refused.connect(services.messages.refuse)
        self.overview.photos_changed.connect(self.searches.library_changed)
        self.searches.query_changed.connect(self._make_room)
        self.folders.samples_leaving.connect(self.searches.show_all)  # One of them may be its example.
        self.folders.folder_located.connect(self.saving.reload)
        self.model.arrived.connect(self._use_model)

    def begin(self) -> None:
        """Starts all else. It waits for the first photos to show, since it would hold them up."""
        self._warm_up()
        self.overview.changed.connect(self._get_to_work)
        self._get_to_work()

    def close(self) -> None:
        self.indexing.close()
        self.folders.close()
        self.model.stop()
        for lane in self.services.lanes.all:
            lane.close()

    def _get_to_work(self) -> None:
        """Nothing is downloaded or started until there is a folder to read."""
        if self.overview.folders and not self._at_work:
            self._at_work = True
            self.model.fetch()
            if not self.indexing.running:
                self.indexing.request()

    def _make_room(self) -> None:
        if self.searches.active:
            self.folders.estimate.hide()

    def _warm_up(self) -> None:
        self.teaching.load()
        engine = self.services.engine
        self.services.lanes.model.ask(lambda: engine.searcher.warm_up(), lambda _: self.warmed_up.emit())

    def _use_model(self) -> None:
        self.indexing.restart()
        self.searches.refresh()
        self._warm_up()
