"""Groups of copies, and the choice of which to keep."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QStackedWidget

from desktop_app.state.duplicate_choices import DuplicateChoices
from desktop_app.state.wording import bytes_text, dotted, plural, tr
from desktop_app.window.browse.grid import MARGIN
from desktop_app.window.browse.results_page import HEADER_HEIGHT
from desktop_app.window.browse.thumbnails import Thumbnails
from desktop_app.window.browse.trash import move_to_trash
from desktop_app.window.library.card_list import CardList
from desktop_app.window.library.duplicate_card import DuplicateCard
from desktop_app.window.library.overview import Overview
from desktop_app.window.shell.controls import (
    ShortLabel,
    button,
    column,
    frame,
    label,
    row,
    styled,
)
from desktop_app.window.shell.placard import Placard
from desktop_app.window.shell.services import Services

if TYPE_CHECKING:
    from core.search.duplicates import Group


class DuplicatesPage(QFrame):
    def __init__(self, services: Services, overview: Overview, thumbnails: Thumbnails) -> None:
        super().__init__()
        styled(self, "page")
        self._services, self._overview, self._thumbnails = services, overview, thumbnails
        self._choices = DuplicateChoices()
        self._outdated = True
        self.count, self._note = label(kind="heading"), ShortLabel(kind="muted")
        self.trash = button("", self._trash, "primary")
        self.tick_all = button("", self._tick_all)
        self._show_kept = button(tr("Show those I kept"), self._look_at_kept)
        self._show_kept.hide()
        header = frame(
            row(
                self.count,
                self._note,
                self._show_kept,
                self.tick_all,
                self.trash,
                margins=(MARGIN, 0, MARGIN, 0),
                grow=self._note,
            )
        )
        header.setFixedHeight(HEADER_HEIGHT)
        self.list = CardList(self._card, thumbnails)
        self.placard = Placard()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.placard)
        self._pages.addWidget(self.list)
        self.setLayout(column(header, self._pages, spacing=0))
        self.setFocusProxy(self.list)
        overview.photos_changed.connect(self._note_change)

    def look_if_outdated(self) -> None:
        if self._outdated:
            self._look()

    def show_groups(self, groups: "list[Group]") -> None:
        self._outdated = False
        self._show(groups)

    def _note_change(self) -> None:
        self._outdated = True

    def _look(self) -> None:
        self.show_groups([])
        self.placard.display(
            "copies", tr("Looking for copies…"), tr("In a large library this takes a minute.")
        )
        engine = self._services.engine
        self._services.lanes.surveys.ask(
            lambda: engine.duplicates.groups(), self._show, self._fail, topic=self
        )
        self._services.lanes.surveys.ask(lambda: engine.duplicates.any_kept(), self._show_kept.setVisible)

    def _look_at_kept(self) -> None:
        engine = self._services.engine
        self._services.lanes.jobs.commit(lambda: engine.duplicates.show_kept_again(), lambda _: self._look())

    def _fail(self, error: Exception) -> None:
        self.placard.display(
            "warning", tr("Copies can't be looked for"), str(error), [(tr("Try again"), self._look)]
        )

    def _show(self, groups: "list[Group]") -> None:
        self._hold_keys()
        self._choices.start_over(groups)
        self.list.show_groups(groups)
        self._show_totals()

    def _card(self, group: "Group") -> DuplicateCard:
        keep_all = partial(self._keep_all, group)
        card = DuplicateCard(self._services, group, self._choices, self._thumbnails, keep_all)
        card.ticked.connect(self._show_totals)
        return card

    def _hold_keys(self) -> None:
        """Qt would hand them from a button that goes to whatever is next in the window, such as Back."""
        if (focused := self.window().focusWidget()) and self.isAncestorOf(focused):
            self.list.setFocus()

    def _show_totals(self) -> None:
        choices, status = self._choices, self._overview.status
        listed, groups, ticked = bool(choices.groups), choices.undecided, len(choices.ticked)
        for card in self.list.cards.values():
            card.show_ticks()
        self.count.setText(plural("{n} group of copies", "{n} groups of copies", groups) if listed else "")
        note = tr("{size} ticked", size=bytes_text(choices.ticked_bytes)) if ticked else ""
        self._note.setText(dotted(note, tr("Only identical files start out ticked")) if groups else "")
        whole = choices.ticked == choices.all_but_best
        self.tick_all.setText(tr("Untick all") if whole else tr("Tick all but the best"))
        self.tick_all.setVisible(bool(groups))
        some = plural("Move {n} ticked to trash…", "Move {n} ticked to trash…", ticked)
        self.trash.setText(some if ticked else tr("Move ticked to trash…"))
        self.trash.setEnabled(bool(ticked))
        self.trash.setVisible(bool(groups))
        self._pages.setCurrentWidget(self.list if listed else self.placard)
        text = tr("No photo is a copy of another, apart from those you chose to keep.")
        if status and status.pending:
            text = tr("Some photos are still being read, so copies may yet turn up.")
        self.placard.display("copies", tr("No duplicates"), text, [(tr("Look again"), self._look)])

    def _keep_all(self, group: "Group") -> None:
        engine, ids = self._services.engine, [photo.id for photo in group.photos]
        self._services.lanes.jobs.commit(lambda: engine.duplicates.keep_all(ids))
        self._hold_keys()
        self._choices.keep_whole(group)
        self._show_kept.show()
        self._outdated = True
        self._show_totals()

    def _tick_all(self) -> None:
        others = self._choices.all_but_best
        self._choices.tick_only(set() if self._choices.ticked == others else others)
        self._show_totals()

    def _trash(self) -> None:
        move_to_trash(self._services, sorted(self._choices.ticked), self._choices.keepers(), self._look)
