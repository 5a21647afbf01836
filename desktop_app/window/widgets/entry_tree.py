"""A quiet list of headings and entries, each of which does something."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from desktop_app.window.widgets.controls import Choice, styled, tooltip
from desktop_app.window.widgets.theme import icon
from desktop_app.window.widgets.wheel import follow_touchpad

Index = QModelIndex | QPersistentModelIndex
ARROW = 22  # The room for it, at the left.
INDENT = 12


@dataclass(frozen=True)
class Entry:
    text: str
    icon: str = ""
    chosen: Callable[[], object] | None = None  # None makes it a heading.
    aside: str = ""
    lit: Callable[[], bool] = bool
    quiet: bool = False
    tip: str = ""
    menu: Sequence[Choice] = ()
    depth: int = 0
    fold: Callable[[], object] | None = None  # Shows or hides the entries within it.
    unfolded: bool = False


class EntryList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "panel")
        self.entries: list[Entry] = []
        self.setItemDelegate(_EntryPainter(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        follow_touchpad(self)

    def show_entries(self, entries: list[Entry]) -> None:
        """Rows are reused, so that the scroll position and a click under way survive."""
        while self.count() > len(entries):
            self.takeItem(self.count() - 1)
        before, self.entries = self.entries, entries
        for place, entry in enumerate(entries):
            if place < len(before) and before[place] is entry:
                continue
            item = self.item(place) or QListWidgetItem(self)
            item.setText(f"{entry.text}, {entry.aside}" if entry.aside else entry.text)  # For screen readers.
            item.setToolTip(tooltip(entry.tip))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled if entry.chosen else Qt.ItemFlag.NoItemFlags)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        if event.button() == Qt.MouseButton.LeftButton and index.isValid() and index == self.currentIndex():
            entry = self.entries[index.row()]
            if act := entry.fold if entry.fold and point.x() < ARROW + INDENT * entry.depth else entry.chosen:
                act()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = self.entries[self.currentRow()] if self.currentRow() >= 0 else Entry("")
        if entry.chosen and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            entry.chosen()
        elif entry.fold and event.key() == (Qt.Key.Key_Left if entry.unfolded else Qt.Key.Key_Right):
            entry.fold()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_keys = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_keys else self.indexAt(event.pos())
        if index.isValid() and (choices := self.entries[index.row()].menu):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for text, chosen in choices:
                menu.addAction(text, chosen)
            menu.popup(
                self.viewport().mapToGlobal(self.visualRect(index).center()) if by_keys else event.globalPos()
            )


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, owner: EntryList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + (16 if self._owner.entries[index.row()].chosen else 24))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, palette = self._owner.entries[index.row()], self._owner.palette()
        rect, muted = option.rect.adjusted(6, 1, -8, -1), palette.placeholderText().color()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.chosen is None:
            font = QFont(option.font)
            font.setPointSizeF(font.pointSizeF() * 0.88)
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(muted)
            painter.drawText(rect.adjusted(8, 0, 0, -3), Qt.AlignmentFlag.AlignBottom, entry.text)
        else:
            hovered, focused = (
                option.state & QStyle.StateFlag.State_MouseOver,
                option.state & QStyle.StateFlag.State_HasFocus,
            )
            painter.setPen(palette.highlight().color() if focused else Qt.PenStyle.NoPen)
            painter.setBrush(
                palette.midlight()
                if entry.lit()
                else palette.alternateBase()
                if hovered
                else Qt.BrushStyle.NoBrush
            )
            painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            rect.setLeft(ARROW + INDENT * entry.depth)
            if entry.fold:
                arrow = QRect(rect.left() - 14, rect.center().y() - 5, 12, 12)
                icon("down" if entry.unfolded else "unfold").paint(painter, arrow)
            icon(entry.icon).paint(painter, QRect(rect.left(), rect.center().y() - 8, 18, 18))
            words, middle = rect.adjusted(25, 0, -8, 0), Qt.AlignmentFlag.AlignVCenter
            painter.setPen(muted)
            painter.drawText(words, middle | Qt.AlignmentFlag.AlignRight, entry.aside)
            room = words.width() - option.fontMetrics.horizontalAdvance(entry.aside) - 6 * bool(entry.aside)
            painter.setPen(muted if entry.quiet else palette.text().color())
            painter.drawText(
                words, middle, option.fontMetrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, room)
            )
        painter.restore()
