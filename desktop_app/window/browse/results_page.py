"""The middle of the window: how many photos there are, their order, and the grid or why it is empty."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QStackedWidget

from core.query.query import Match, Sort
from desktop_app.state.draft import without_filters
from desktop_app.state.summaries import advice_text, count_text, unsearched_text, unstudied_text
from desktop_app.state.wording import readable, tr
from desktop_app.window.browse.grid import MARGIN, Grid
from desktop_app.window.parts import Parts
from desktop_app.window.shell.controls import Choice, ShortLabel, column, frame, label, row, styled
from desktop_app.window.shell.placard import Placard

HEADER_HEIGHT = 48


class ResultsPage(QFrame):
    def __init__(self, grid: Grid, parts: Parts) -> None:
        super().__init__()
        styled(self, "page")
        gallery, searches, overview = parts.gallery, parts.searches, parts.overview
        self._grid, self._gallery, self._searches, self._overview = grid, gallery, searches, overview
        self._folders, self._indexing = parts.folders, parts.indexing
        self.count, self.note = ShortLabel(kind="heading"), ShortLabel(kind="muted")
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
        self._veil = styled(QFrame(), "veil")  # Over an answer that is not to the search in the field.
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layers = QGridLayout()
        for layer in (self._pages, self._veil):
            layers.addWidget(layer, 0, 0)
        self.setLayout(column(header, layers, self.notice, spacing=0, grow=layers))
        self._veil.raise_()
        for signal in (gallery.replaced, gallery.updated, searches.state_changed, overview.changed):
            signal.connect(self._show_state)
        self._indexing.changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        sheet, error, status = self._gallery.sheet, self._searches.error, self._overview.status
        failed = error is not None
        explained = failed or (sheet is not None and not len(self._gallery.ids))
        count = count_text(sheet.results, self._searches.completed) if sheet and not explained else ""
        self.count.setText(tr("Searching…") if self._searches.slow else count)
        self.count.setVisible(bool(self.count.text()))
        self._veil.setVisible(self._searches.slow)
        unsearched = unsearched_text(status, self._searches.active) if status and not failed else ""
        self.note.setText(unsearched)
        notice = ""
        if sheet and status and not failed:
            notice = sheet.results.notice or unstudied_text(status, sheet.query)
        self.notice.setText(readable(notice))
        self.notice.setVisible(bool(notice))
        self._show_choices()
        self.sort.setVisible(sheet is not None and not explained)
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

    def _explanation(self) -> tuple[str, str, str, list[Choice]]:
        sheet, error, status = self._gallery.sheet, self._searches.error, self._overview.status
        clear: Choice = (tr("Show all photos"), self._searches.show_all)
        if error is not None:
            return "warning", tr("That search didn't work"), str(error), [clear]
        if sheet and status and status.photos and self._searches.active:
            query, advice = sheet.query, advice_text(sheet.query, self._searches.typing)
            words = without_filters(query.text)
            filtered = words != query.text.strip() and bool(words or query.like)
            wider: list[Choice] = [(tr("Search without the filters"), self._drop_filters)] if filtered else []
            if sheet.has_less_certain:
                nearest: Choice = (tr("Show less certain"), self._gallery.toggle_less_certain)
                title = tr("No sure matches yet") if self._searches.typing else tr("No sure matches")
                return "search", title, advice, [nearest, *wider]
            return "search", tr("No photos found"), advice, [*wider, clear]
        if self._indexing.paused:
            resume: Choice = (tr("Resume"), self._indexing.toggle_pause)
            return "photo", tr("Reading is paused"), tr("Photos appear here as they are read."), [resume]
        if self._overview.working or (status and status.photos):
            return "photo", tr("Reading your photos"), tr("They appear here as they are read."), []
        if status and status.unread:
            go_on: Choice = (tr("Continue"), self._indexing.request)
            return "photo", tr("Reading has stopped"), tr("Photos appear here as they are read."), [go_on]
        text = tr("There are no photos that Lookalike can read in the folders you added.")
        return "folder", tr("No photos yet"), text, [(tr("Add a folder…"), self._folders.choose)]

    def _drop_filters(self) -> None:
        self._searches.set_text(without_filters(self._searches.query.text))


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
