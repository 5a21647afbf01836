"""The middle of the window: how many photos there are, their order, and the grid or why it is empty."""

from PySide6.QtWidgets import QComboBox, QFrame, QStackedWidget

from core.search.query import Match, Sort
from desktop_app.state.summaries import count_text, unsearched_text
from desktop_app.state.wording import readable, tr
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.browse.grid import MARGIN, Grid
from desktop_app.window.library.folder_commands import FolderCommands
from desktop_app.window.library.overview import Overview
from desktop_app.window.search.searches import Searches
from desktop_app.window.shell.controls import Choice, ShortLabel, column, frame, label, row, styled
from desktop_app.window.shell.placard import Placard

HEADER_HEIGHT = 48


class ResultsPage(QFrame):
    def __init__(
        self, grid: Grid, gallery: Gallery, searches: Searches, overview: Overview, folders: FolderCommands
    ) -> None:
        super().__init__()
        styled(self, "page")
        self._grid, self._gallery, self._searches, self._overview, self._folders = (
            grid,
            gallery,
            searches,
            overview,
            folders,
        )
        self.count, self.note = label(kind="heading"), ShortLabel(kind="muted")
        self.match, self.sort = QComboBox(), QComboBox()
        for match, name in match_names().items():
            self.match.addItem(tr("Match: {by}", by=name), match.value)
        self.match.setAccessibleName(tr("Match by"))
        self.match.setToolTip(tr("In what way photos should be like your example"))
        self.match.activated.connect(lambda: searches.set_match(Match(self.match.currentData())))
        self.sort.setAccessibleName(tr("Sort"))
        self.sort.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sort.activated.connect(lambda: searches.set_sort(Sort(self.sort.currentData())))
        header = frame(
            row(self.count, self.note, self.match, self.sort, margins=(MARGIN, 0, MARGIN, 0), grow=self.note)
        )
        header.setFixedHeight(HEADER_HEIGHT)
        self.notice = label(kind="caution", wrap=True)
        self.notice.setContentsMargins(MARGIN, 8, MARGIN, 8)
        self.placard = Placard()
        self._pages = QStackedWidget()
        self._pages.addWidget(grid)
        self._pages.addWidget(self.placard)
        self.setLayout(column(header, self._pages, self.notice, spacing=0, grow=self._pages))
        for signal in (gallery.replaced, gallery.updated, searches.state_changed, overview.changed):
            signal.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        sheet, error, status = self._gallery.sheet, self._searches.error, self._overview.status
        failed = error is not None
        count = count_text(sheet.results) if sheet and not failed else ""
        self.count.setText(tr("Searching…") if self._searches.slow else count)
        unsearched = unsearched_text(status, self._searches.active) if status and not failed else ""
        self.note.setText(unsearched)
        notice = sheet.results.notice if sheet and not failed else ""
        self.notice.setText(readable(notice))
        self.notice.setVisible(bool(notice))
        self._show_choices()
        explained = failed or (sheet is not None and not len(self._gallery.ids))
        if explained:
            self.placard.display(*self._explanation())
        self._pages.setCurrentWidget(self.placard if explained else self._grid)

    def _show_choices(self) -> None:
        sheet, query = self._gallery.sheet, self._searches.query
        self.match.setVisible(bool(query.like))
        self.match.setCurrentIndex(self.match.findData(query.match.value))
        sorts = [sort for sort in Sort if sort is not Sort.BEST or (sheet and sheet.results.ranked)]
        if self.sort.count() != len(sorts):
            self.sort.clear()
            for sort in sorts:
                self.sort.addItem(sort_names()[sort], sort.value)
        self.sort.setCurrentIndex(max(self.sort.findData(query.sort.value), 0))
        self.sort.setVisible(bool(sheet and len(sheet.results.ids)))

    def _explanation(self) -> tuple[str, str, str, list[Choice]]:
        sheet, error, status = self._gallery.sheet, self._searches.error, self._overview.status
        clear: Choice = (tr("Show all photos"), self._searches.show_all)
        if error is not None:
            return "warning", tr("That search didn't work"), str(error), [clear]
        if sheet and sheet.has_less_certain:
            text = tr("No photo clearly shows that.\nTry other words, or look through the nearest ones.")
            return (
                "search",
                tr("No sure matches"),
                text,
                [(tr("Show less certain"), self._gallery.toggle_less_certain)],
            )
        if status and status.photos:
            return "search", tr("No photos found"), tr("Try other words, or remove a filter."), [clear]
        if self._overview.working or (status and status.unread):
            return "photo", tr("Reading your photos"), tr("They appear here as they are read."), []
        text = tr("There are no photos that Lookalike can read in the folders you added.")
        return "folder", tr("No photos yet"), text, [(tr("Add a folder…"), self._folders.choose)]


def match_names() -> dict[Match, str]:
    return {
        Match.OVERALL: tr("Overall"),
        Match.SUBJECT: tr("Subject"),
        Match.DETAILS: tr("Details"),
        Match.LOOK: tr("Look"),
        Match.CAPTION: tr("Caption"),
    }


def sort_names() -> dict[Sort, str]:
    return {Sort.BEST: tr("Best first"), Sort.NEWEST: tr("Newest first"), Sort.OLDEST: tr("Oldest first")}
