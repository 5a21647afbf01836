"""The large view of one photo."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from desktop_app.state.wording import tr
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.browse.spotlight import Spotlight
from desktop_app.window.browse.zoom_view import ZoomView
from desktop_app.window.shell.controls import ShortLabel, button, column, icon_button, label, row, styled
from desktop_app.window.shell.services import Services

Key = Qt.Key
ZOOM_STEP = 1.4


class Viewer(QFrame):
    closed = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, services: Services, gallery: Gallery, spotlight: Spotlight) -> None:
        super().__init__()
        styled(self, "page")
        self._gallery, self._spotlight = gallery, spotlight
        self.picture = ZoomView(services)
        self.title, self.position = ShortLabel(kind="strong", cut_middle=True), label(kind="muted")
        self.hint = ShortLabel(kind="muted")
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
        self.picture.boxed.connect(spotlight.find_in_box)
        spotlight.changed.connect(self._follow)
        gallery.holds.append(self.isVisible)

    def zoom(self, steps: int) -> None:
        self.picture.zoom_by(ZOOM_STEP**steps)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_subject()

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
            self._show_subject()
            if self._spotlight.subject is None:
                self.closed.emit()

    def _show_subject(self) -> None:
        subject, place, count = (
            self._spotlight.subject,
            self._gallery.selection.current,
            len(self._gallery.ids),
        )
        self.picture.display(subject)
        self.title.setText(subject.name if subject else "")
        for part in (self._previous, self.position, self._next):
            part.setVisible(place is not None)
        if place is not None:
            self.position.setText(tr("{place:,} of {count:,}", place=place + 1, count=count))
            self._previous.setEnabled(place > 0)
            self._next.setEnabled(place + 1 < count)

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
