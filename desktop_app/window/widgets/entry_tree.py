"""A tree of headings and clickable entries, in the style of a sidebar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from desktop_app.window.widgets.controls import Choice, styled, tooltip
from desktop_app.window.widgets.theme import icon
from desktop_app.window.widgets.wheel import follow_touchpad

Index = QModelIndex | QPersistentModelIndex
State, Align = QStyle.StateFlag, Qt.AlignmentFlag
ENTRY = Qt.ItemDataRole.UserRole
INDENT = 16


@dataclass(frozen=True, eq=False)
class Entry:
    text: str
    icon: str = ""
    activate: Callable[[], object] | None = None  # None makes it a heading.
    badge: str = ""  # Shown at the right, such as a count.
    is_highlighted: Callable[[], bool] = bool
    muted: bool = False
    tooltip: str = ""
    menu: Sequence[Choice] = ()
    children: Sequence["Entry"] = ()
    load_children: Callable[[], object] | None = None  # Gives it an arrow, and is called when it expands.
    key: object = None  # Identifies its row across updates. Without one, the text does.


def entry_of(item: QTreeWidgetItem) -> Entry:
    return item.data(0, ENTRY)


def _key(entry: Entry) -> object:
    return entry.key or entry.text


class EntryTree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "panel")
        self.setHeaderHidden(True)
        self.setIndentation(INDENT)
        self.setItemDelegate(_EntryDelegate(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        follow_touchpad(self)
        self.itemClicked.connect(lambda item: _call(entry_of(item).activate))
        self.itemExpanded.connect(lambda item: _call(entry_of(item).load_children))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        """Updates the rows in place, which keeps the scroll position, the focus and what is expanded."""
        self._update_children(self.invisibleRootItem(), entries)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            _call(entry_of(item).activate)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_keys = event.reason() == QContextMenuEvent.Reason.Keyboard
        item = self.currentItem() if by_keys else self.itemAt(event.pos())
        if item and (choices := entry_of(item).menu):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for text, chosen in choices:
                menu.addAction(text, chosen)
            centre = self.viewport().mapToGlobal(self.visualItemRect(item).center())
            menu.popup(centre if by_keys else event.globalPos())

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        """Draws nothing: the delegate paints the arrow, on top of the row's highlight."""

    def _update_children(self, parent: QTreeWidgetItem, entries: Sequence[Entry]) -> None:
        keys = set(map(_key, entries))
        for row in reversed(range(parent.childCount())):
            if (item := parent.child(row)) and _key(entry_of(item)) not in keys:
                parent.takeChild(row)
        for row, entry in enumerate(entries):
            item = parent.child(row)
            if item is None or _key(entry_of(item)) != _key(entry):
                item = QTreeWidgetItem()
                self._update_item(item, entry)  # Before it is inserted, so that the view updates only once.
                parent.insertChild(row, item)
            elif entry_of(item) is not entry:
                self._update_item(item, entry)
        while parent.childCount() > len(entries):
            parent.takeChild(len(entries))

    def _update_item(self, item: QTreeWidgetItem, entry: Entry) -> None:
        policy = QTreeWidgetItem.ChildIndicatorPolicy
        item.setData(0, ENTRY, entry)
        item.setText(0, f"{entry.text}, {entry.badge}" if entry.badge else entry.text)  # For screen readers.
        item.setToolTip(0, tooltip(entry.tooltip))
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + (16 if entry.activate else 24)))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled if entry.activate else Qt.ItemFlag.NoItemFlags)
        item.setChildIndicatorPolicy(
            policy.ShowIndicator if entry.load_children else policy.DontShowIndicatorWhenChildless
        )
        self._update_children(item, entry.children)


def _call(callback: Callable[[], object] | None) -> None:
    if callback:
        callback()


class _EntryDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry: Entry = index.data(ENTRY)
        row = option.rect.adjusted(-option.rect.left(), 1, -8, -1)  # With its indentation.
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.activate:
            self._paint_background(painter, option, entry, row)
            self._paint_content(painter, option, entry, row.adjusted(option.rect.left(), 0, 0, 0))
        else:
            font = QFont(option.font)
            font.setPointSizeF(font.pointSizeF() * 0.88)
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(option.widget.palette().placeholderText().color())
            painter.drawText(row.adjusted(8, 0, 0, -3), Align.AlignBottom, entry.text)
        painter.restore()

    def _paint_background(
        self, painter: QPainter, option: QStyleOptionViewItem, entry: Entry, row: QRect
    ) -> None:
        palette = option.widget.palette()
        focused = option.state & State.State_HasFocus
        painter.setPen(palette.highlight().color() if focused else Qt.PenStyle.NoPen)
        if entry.is_highlighted():
            painter.setBrush(palette.midlight())
        elif option.state & State.State_MouseOver:
            painter.setBrush(palette.alternateBase())
        painter.drawRoundedRect(QRectF(row).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _paint_content(
        self, painter: QPainter, option: QStyleOptionViewItem, entry: Entry, rect: QRect
    ) -> None:
        palette, metrics = option.widget.palette(), option.fontMetrics
        if option.state & State.State_Children:
            arrow = QRect(rect.left() - 14, rect.center().y() - 5, 12, 12)
            icon("down" if option.state & State.State_Open else "unfold").paint(painter, arrow)
        icon(entry.icon).paint(painter, QRect(rect.left(), rect.center().y() - 8, 18, 18))
        text_rect, muted = rect.adjusted(25, 0, -8, 0), palette.placeholderText().color()
        painter.setPen(muted)
        painter.drawText(text_rect, Align.AlignVCenter | Align.AlignRight, entry.badge)
        room = text_rect.width() - metrics.horizontalAdvance(entry.badge) - 6 * bool(entry.badge)
        painter.setPen(muted if entry.muted else palette.text().color())
        text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, room)
        painter.drawText(text_rect, Align.AlignVCenter, text)
