"""The scrolling list of duplicate groups. Only those in view have a card."""

from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea

from desktop_app.state.wording import tr
from desktop_app.window.duplicates.card import PAIR_WIDTH, DuplicateCard, card_height
from desktop_app.window.photos.thumbnails import Thumbnails
from desktop_app.window.widgets.controls import PAGE_MARGIN, styled
from desktop_app.window.widgets.wheel import LINE_PIXELS, follow_touchpad

if TYPE_CHECKING:
    from core import Group

GAP = 12


class CardList(QAbstractScrollArea):
    def __init__(self, make_card: "Callable[[Group], DuplicateCard]", thumbnails: Thumbnails) -> None:
        super().__init__()
        styled(self, "page")
        self._make_card, self._thumbnails = make_card, thumbnails
        self._groups: list[Group] = []
        self._starts: list[int] = []  # Each group's first grid cell, counted row by row.
        self._columns = 1
        self.cards: dict[int, DuplicateCard] = {}  # By their group's position.
        self._soon = QTimer(self, singleShot=True, interval=1)
        self._soon.timeout.connect(self._fill_view)
        self.verticalScrollBar().setSingleStep(LINE_PIXELS)
        follow_touchpad(self)
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Duplicates"))

    def show_groups(self, groups: "list[Group]") -> None:
        for position in list(self.cards):
            self._drop_card(position)
        self._groups = groups
        self._pack()
        self.verticalScrollBar().setValue(0)
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = max((self._room() + GAP) // (PAIR_WIDTH + GAP), 1)
        if columns != self._columns:
            self._columns = columns
            self._pack()
        self._arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.verticalScrollBar().event(event)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        moved, bar = super().focusNextPrevChild(forward), self.verticalScrollBar()
        for card in filter(self._has_focus, list(self.cards.values())):
            below = card.geometry().bottom() + GAP - self.viewport().height()
            bar.setValue(bar.value() + min(max(below, 0), card.y()))
        return moved

    def _has_focus(self, card: DuplicateCard) -> bool:
        return card.isAncestorOf(self.window().focusWidget() or self)

    def _room(self) -> int:
        return self.width() - 2 * PAGE_MARGIN

    def _span(self, group: "Group") -> int:
        """How many columns the group takes. One column holds two photos."""
        return min((len(group.photos) + len(group.similar) + 1) // 2, self._columns)

    def _pack(self) -> None:
        self._starts, free = [], 0
        for span in map(self._span, self._groups):
            if span > (left := -free % self._columns):
                free += left
            self._starts.append(free)
            free += span

    def _arrange(self) -> None:
        bar, pitch = self.verticalScrollBar(), card_height(self.fontMetrics()) + GAP
        lines = self._starts[-1] // self._columns + 1 if self._starts else 0
        bar.setRange(0, max(lines * pitch - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height())
        width = (self._room() + GAP) // self._columns
        for position, card in self.cards.items():
            line, column = divmod(self._starts[position], self._columns)
            top = max(min(line * pitch - bar.value(), self.height()), -pitch)  # Qt limits coordinates.
            card.setGeometry(
                PAGE_MARGIN + column * width, top, self._span(card.group) * width - GAP, pitch - GAP
            )
        self._soon.start()

    def _in_view(self, spare_lines: int) -> range:
        top, pitch = self.verticalScrollBar().value(), card_height(self.fontMetrics()) + GAP
        lines = (top // pitch - spare_lines, (top + self.viewport().height()) // pitch + 1 + spare_lines)
        return range(*(bisect_left(self._starts, line * self._columns) for line in lines))

    def _fill_view(self) -> None:
        """Creates one missing card per call, as each is slow.

        Cards just out of view exist so Tab can reach them.
        """
        if not self.isVisible():
            return
        near = self._in_view(spare_lines=1)
        for position in self.cards.keys() - near:
            self._drop_card(position)
        if missing := [position for position in (*self._in_view(0), *near) if position not in self.cards]:
            self.cards[missing[0]] = card = self._make_card(self._groups[missing[0]])
            card.setParent(self.viewport())
            card.grown.connect(self._soon.start)
            self._arrange()
            card.show()
        pictures = (picture for card in self.cards.values() for picture in card.pictures)
        self._thumbnails.want({one.photo.id: one.fitted * self.devicePixelRatio() for one in pictures})

    def _drop_card(self, position: int) -> None:
        card = self.cards.pop(position)
        if self._has_focus(card):  # Otherwise Qt would move the focus to an unrelated button, such as Back.
            self.setFocus()
        card.hide()
        card.deleteLater()
