"""A grid of round faces, each with an optional name that can be typed over."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QCompleter,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from desktop_app.state.wording import dotted, tr
from desktop_app.window.services import Services
from desktop_app.window.services.images import face_image
from desktop_app.window.widgets.controls import styled
from desktop_app.window.widgets.wheel import follow_touchpad

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
PADDING = 8
MOST_IMAGES = 1000


class Tile(NamedTuple):
    key: int
    face: int
    name: str = ""
    note: str = ""


class FaceList(QListView):
    opened = Signal(int)  # The tile's key.
    named = Signal(int, str)
    deleted = Signal()
    selection_changed = Signal()

    def __init__(self, services: Services, side: int, with_names: bool = False) -> None:
        super().__init__()
        styled(self, "faces")
        self._services, self.side, self.with_names = services, side, with_names
        self.tiles: Sequence[Tile] = ()
        self.known_names: list[str] = []  # Offered while a name is typed.
        self._postponed: Sequence[Tile] | None = None
        self._images: dict[int, QImage] = {}
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.AnyKeyPressed | QListView.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        follow_touchpad(self)
        self.verticalScrollBar().setSingleStep(40)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.tiles[index.row()].key))
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def selected(self) -> list[int]:
        return [self.tiles[row].key for row in sorted(index.row() for index in self.selectedIndexes())]

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        """The selection stays with its tiles. Nothing moves while a name is being typed."""
        self._postponed = tiles if self.state() is QListView.State.EditingState else None
        if self._postponed is not None or tiles == self.tiles:
            return
        selected, row, scrolled = self.selected, self.currentIndex().row(), self.verticalScrollBar().value()
        current = self.tiles[row].key if row >= 0 else None
        self._model.beginResetModel()
        self.tiles = tiles
        self._model.endResetModel()
        indexes = {tile.key: place for place, tile in enumerate(tiles)}
        for key in indexes.keys() & selected:
            self.selectionModel().select(
                self._model.index(indexes[key]), QItemSelectionModel.SelectionFlag.Select
            )
        if current is not None:
            index = self._model.index(indexes.get(current, min(row, len(tiles) - 1)))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.selection_changed.emit()

    def forget_images(self) -> None:
        self._images.clear()
        self.viewport().update()

    def name_rect(self, tile: QRect) -> QRect:
        top = tile.top() + PADDING + self.side + 2
        return QRect(tile.left() + 2, top, tile.width() - 4, self.fontMetrics().height() + 10)

    def image_of(self, face: int) -> QImage:
        """A null image until it has been loaded."""
        if face not in self._images:
            if len(self._images) >= MOST_IMAGES:
                del self._images[next(iter(self._images))]
            self._images[face] = QImage()
            engine, side = self._services.engine, round(self.side * self.devicePixelRatio())

            def take(image: QImage) -> None:
                self._images[face] = image
                self.viewport().update()

            self._services.queues.faces.submit(
                lambda: face_image(engine, face, side), take, lambda _: None, topic=(self, face)
            )
        return self._images[face]

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Faces that were scrolled past must not delay those now in view."""
        for face in [face for face, image in self._images.items() if image.isNull()]:
            self._services.queues.faces.cancel((self, face))
            del self._images[face]
        super().scrollContentsBy(dx, dy)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index, at = self.indexAt(event.position().toPoint()), event.position().toPoint()
        is_plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        if self.with_names and is_plain and self.name_rect(self.visualRect(index)).contains(at):
            self.edit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, is_editing = self.currentIndex().row(), self.state() is QListView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and row >= 0 and not is_editing:
            self.opened.emit(self.tiles[row].key)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.selected:
            self.deleted.emit()
        elif event.key() == Qt.Key.Key_Escape or (event.text().isalpha() and not self.with_names):
            event.ignore()  # The page has a use for these.
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if self._postponed is not None:
            self.show_tiles(self._postponed)


class _Model(QAbstractListModel):
    def __init__(self, view: FaceList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._view.tiles)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self._view.with_names else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        tile = self._view.tiles[index.row()]
        if role == Role.AccessibleTextRole:
            return dotted(tile.name or tr("Unnamed"), tile.note) if self._view.with_names else tr("Face")
        return tile.name if role == Role.EditRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        tile = self._view.tiles[index.row()]
        if (name := value.strip()) and name != tile.name:
            self._view.named.emit(tile.key, name)
        return True


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: FaceList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view, side = self._view, self._view.side + 2 * PADDING
        return (
            QSize(side + 16, side + 2 * view.fontMetrics().height() + 12)
            if view.with_names
            else QSize(side, side)
        )

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAccessibleName(tr("Name"))
        editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
        completer = QCompleter(self._view.known_names, editor)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        editor.setCompleter(completer)
        # While the completer's list is open, Enter bypasses the delegate. Queued, so a pick is in first.
        editor.returnPressed.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        return editor

    def _finish(self) -> None:
        if editor := self._view.indexWidget(self._view.currentIndex()):
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(self._view.name_rect(option.rect))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, rect, palette = self._view, option.rect, self._view.palette()
        tile = view.tiles[index.row()]
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QPen(palette.accent(), 1.5) if has_focus else Qt.PenStyle.NoPen)
        painter.setBrush(
            palette.midlight() if option.state & QStyle.StateFlag.State_Selected else Qt.BrushStyle.NoBrush
        )
        painter.drawRoundedRect(QRectF(rect).adjusted(2, 2, -2, -2), 10, 10)
        if view.with_names:
            line, centred = view.name_rect(rect), Qt.AlignmentFlag.AlignCenter
            painter.setPen((palette.text() if tile.name else palette.link()).color())
            name = view.fontMetrics().elidedText(
                tile.name or tr("Add a name"), Qt.TextElideMode.ElideRight, line.width() - 8
            )
            painter.drawText(line, centred, name)
            painter.setPen(palette.placeholderText().color())
            painter.drawText(line.translated(0, line.height() - 7), centred, tile.note)
        circle = QRect(
            rect.left() + (rect.width() - view.side) // 2, rect.top() + PADDING, view.side, view.side
        )
        if (image := view.image_of(tile.face)).isNull():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.alternateBase())
            painter.drawEllipse(circle)
        else:
            painter.drawImage(circle, image)
        painter.restore()
