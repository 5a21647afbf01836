"""The large view of one photo."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from desktop_app.state.wording import tr
from desktop_app.window.photos.current_photo import CurrentPhoto
from desktop_app.window.photos.gallery import Gallery
from desktop_app.window.services import Services
from desktop_app.window.viewer.zoom_view import ZoomView
from desktop_app.window.widgets.controls import ElidedLabel, button, column, icon_button, label, row, styled

Key = Qt.Key
ZOOM_STEP = 1.4


class Viewer(QFrame):
    closed = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, services: Services, gallery: Gallery, current_photo: CurrentPhoto) -> None:
        super().__init__()
        styled(self, "page")
        self._gallery, self._current_photo = gallery, current_photo
        self.picture = ZoomView(services)
        self.title, self.position = ElidedLabel(kind="strong", cut_middle=True), label(kind="muted")
        self.hint = ElidedLabel(kind="muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._previous = icon_button("back", tr("Previous photo"), lambda: gallery.step(-1), side=16)
        self._next = icon_button("forward", tr("Next photo"), lambda: gallery.step(1), side=16)
        self._zoom = button("", self.picture.toggle_zoom, "link")
        self._zoom.setToolTip(tr("Fit the whole photo in, or show its own pixels"))
        self._zoom.setMinimumWidth(self.fontMetrics().horizontalAdvance("0000%") + 14)
        find = button(tr("Find a thing"), self.picture.begin_box, icon_name="box")
        close = button(tr("Close"), self.closed.emit, icon_name="close")
        zooming = row(
            icon_button("remove", tr("Zoom out"), lambda: self.zoom(-1), side=16),
            self._zoom,
            icon_button("add", tr("Zoom in"), lambda: self.zoom(1), side=16),
            spacing=0,
        )
        stepping = row(self._previous, self.position, self._next, spacing=2)
        bar = row(close, self.title, stepping, zooming, find, spacing=14, grow=self.title)
        self.setLayout(column(bar, self.picture, self.hint, margins=(16, 10, 16, 8), grow=self.picture))
        self.setFocusProxy(self.picture)
        self.picture.mode_changed.connect(self._show_mode)
        self.picture.boxed.connect(current_photo.use_box)
        self.picture.faces.clicked.connect(current_photo.find_person)
        current_photo.changed.connect(self._follow)
        gallery.freeze_conditions.append(self.isVisible)

    def zoom(self, steps: int) -> None:
        self.picture.zoom_by(ZOOM_STEP**steps)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_picture()

    def hideEvent(self, event: QHideEvent) -> None:
        self.picture.display(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if len(self._gallery.selection):
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Key.Key_Left | Key.Key_Up | Key.Key_PageUp:
                self._gallery.step(-1)
            case Key.Key_Right | Key.Key_Down | Key.Key_PageDown:
                self._gallery.step(1)
            case Key.Key_Plus | Key.Key_Equal:
                self.zoom(1)
            case Key.Key_Minus:
                self.zoom(-1)
            case Key.Key_0:
                self.picture.toggle_zoom()
            case Key.Key_Escape | Key.Key_Space | Key.Key_Return | Key.Key_Enter:
                self.closed.emit()
            case _:
                super().keyPressEvent(event)

    def _follow(self) -> None:
        if self.isVisible():
            self._show_picture()
            if self._current_photo.shown is None:
                self.closed.emit()

    def _show_picture(self) -> None:
        shown, position, count = (
            self._current_photo.shown,
            self._gallery.selection.current,
            len(self._gallery.ids),
        )
        self.picture.display(shown)
        self.title.setText(shown.name if shown else "")
        for part in (self._previous, self.position, self._next):
            part.setVisible(position is not None)
        if position is not None:
            self.position.setText(tr("{position:,} of {count:,}", position=position + 1, count=count))
            self._previous.setEnabled(position > 0)
            self._next.setEnabled(position + 1 < count)

    def _show_mode(self) -> None:
        picture = self.picture
        scale = picture.viewport.scale * self.devicePixelRatio() if picture.viewport else 0
        self._zoom.setText(f"{scale:.0%}" if picture.zoomed else tr("Fit"))
        if picture.boxing:
            hint = tr(
                "Drag a box around the thing. Or: arrows move this box, Shift+arrows size it, Enter searches"
            )
        elif picture.zoomed:
            hint = tr("Drag to move around. Hold Shift and drag a box around a thing to find it")
        else:
            hint = tr("Drag a box around a thing to find it in other photos. Scroll to zoom")
        self.hint.setText(hint)
