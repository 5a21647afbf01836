"""The middle of the window, which shows one of: the welcome, results, the viewer, duplicates."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from desktop_app.state.summaries import reason_text
from desktop_app.state.wording import dotted, name_text, tr
from desktop_app.window.browse.grid import Grid
from desktop_app.window.browse.grid_input import GridInput
from desktop_app.window.browse.results_page import ResultsPage
from desktop_app.window.browse.viewer import Viewer
from desktop_app.window.library.duplicates_page import DuplicatesPage
from desktop_app.window.library.samples import SamplesBar
from desktop_app.window.parts import Parts
from desktop_app.window.search.teaching_bar import TeachingBar
from desktop_app.window.shell.controls import Choice, column
from desktop_app.window.shell.placard import Placard


class Stage(QFrame):
    changed = Signal()

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self._parts = parts
        self._left_a_search = False
        services, gallery = parts.services, parts.gallery
        self.grid = Grid(services, gallery)
        self.grid_input = GridInput(self.grid, gallery)
        self.results = ResultsPage(self.grid, parts)
        self.viewer = Viewer(services, gallery, parts.spotlight)
        self.duplicates = DuplicatesPage(services, parts.overview, self.grid.thumbnails)
        self.welcome = Placard()
        self.teaching = TeachingBar(parts.teaching, gallery)
        self.samples = SamplesBar(services, parts.overview, parts.folders, parts.searches)
        self._pages = QStackedWidget()
        for page in (self.results, self.viewer, self.duplicates, self.welcome):
            self._pages.addWidget(page)
        # Below the photos, so that their coming and going moves none.
        banners = (
            self.teaching,
            self.samples,
            parts.folders.estimate,
            parts.folders.offline,
            parts.recovery,
            parts.indexing.banner,
            parts.model.banner,
        )
        self.setLayout(column(self._pages, *banners, spacing=0, grow=self._pages))
        self.setMinimumWidth(380)
        self.grid_input.opened.connect(self.show_viewer)
        self.viewer.closed.connect(self._leave_viewer)
        parts.searches.query_changed.connect(self._show_results)
        parts.spotlight.changed.connect(self._name_photo)
        parts.overview.changed.connect(self._follow_folders)
        parts.overview.availability_changed.connect(self.grid.thumbnails.reload)

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    @property
    def shows_photos(self) -> bool:
        return self.page in (self.results, self.viewer)

    @property
    def shows_duplicates(self) -> bool:
        return self.page is self.duplicates

    def show_viewer(self) -> None:
        if self._turn_to(self.viewer):
            self.viewer.setFocus()

    def show_duplicates(self) -> None:
        if not self.shows_duplicates:
            self._left_a_search = self._parts.searches.active
            if self._left_a_search:  # Left in the field, it would seem to narrow the duplicates.
                self._parts.searches.show_all()
        self._turn_to(self.duplicates)
        self.duplicates.look_if_outdated()
        self.duplicates.setFocus()

    def enter(self) -> None:
        """Takes the keys, whatever is on show."""
        if self.grid.isVisible():
            self.grid_input.enter()
        elif page := self.results.placard if self.page is self.results else self.page:
            page.setFocus()

    def begin_box(self) -> None:
        self.show_viewer()
        self.viewer.picture.begin_box()

    def go_back(self) -> None:
        if self.page is self.results or (self.shows_duplicates and self._left_a_search):
            self._parts.searches.step(-1)
        else:
            self._leave_viewer()

    def _show_results(self) -> None:
        had_keys = self.page is not self.results and self.isAncestorOf(
            self.window().focusWidget() or self.window()
        )
        if self.page is not self.welcome:
            self._turn_to(self.results)
        elif self._parts.searches.active:
            self._parts.services.messages.say(
                tr("Add a folder of photos first, so that there is something to search.")
            )
        if had_keys:
            self.grid.setFocus()

    def _leave_viewer(self) -> None:
        self._turn_to(self.results)
        self.grid.setFocus()
        if (current := self._parts.gallery.selection.current) is not None:
            self.grid.reveal(current)

    def _name_photo(self) -> None:
        """For screen readers, to which the grid is a single thing."""
        subject = self._parts.spotlight.subject
        words = (
            dotted(subject.name, subject.photo.caption if subject.photo else "", reason_text(subject.reason))
            if subject
            else ""
        )
        self.grid.setAccessibleDescription(words)
        if words:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self.grid, words))

    def _turn_to(self, page: QWidget) -> bool:
        turned = page is not self.page
        if turned:
            self._pages.setCurrentWidget(page)
            self.changed.emit()
        return turned

    def _follow_folders(self) -> None:
        if self._parts.overview.folders:
            if self.page is self.welcome:
                self._turn_to(self.results)
        elif self._turn_to(self.welcome):
            self._greet()

    def _greet(self) -> None:
        folders = self._parts.folders
        choices: list[Choice] = [(tr("Choose a folder…"), folders.choose)]
        pictures = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation))
        if pictures != Path.home() and pictures.is_dir():
            choices.append((tr("Add “{name}”", name=name_text(pictures)), lambda: folders.add(pictures)))
        choices.append((tr("Try with sample photos"), folders.add_samples))
        text = tr(
            "Type what is in it, drop in a picture like it, or draw a box around a thing.\n"
            "To begin, choose a folder of photos, or drop one here."
        )
        self.welcome.display("lookalike", tr("Find any photo you have"), text, choices, side=96)
        note = tr("Your photos are only read, and never leave this computer.")
        if not self._parts.model.ready:
            note += "\n" + tr("With your first folder, Lookalike downloads its search model (1.5 GB), once.")
        self.welcome.footnote.setText(note)
        self.welcome.setFocus()
