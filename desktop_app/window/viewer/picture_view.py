"""Shows one picture at the resolution that the view needs, and lets the user drag a box on it."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core import Box
from desktop_app.state.viewport import Viewport
from desktop_app.state.wording import readable, tr
from desktop_app.window.photos.current_photo import ShownPicture
from desktop_app.window.services import Services
from desktop_app.window.services.images import Loaded, on_disk, whole_image
from desktop_app.window.widgets.drawing import draw_outline, draw_tag

SMALLEST_BOX = 6  # In screen pixels. A smaller drag is taken as an accident.
RELOAD_DELAY_MS = 120


class PictureView(QWidget):
    boxed = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.shown: ShownPicture | None = None
        self.viewport: Viewport | None = None  # None until the picture's size is known.
        self.image = QImage()
        self.error_text = ""
        self._asked_side = 0
        self._drag_rect: QRectF | None = None  # The box being drawn, from where it began.
        self._reload_timer = QTimer(self, singleShot=True, interval=RELOAD_DELAY_MS)
        self._reload_timer.timeout.connect(self._load)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName(tr("Picture"))
        self.setAccessibleDescription(tr("Drag a box around a thing to find it in other photos"))

    def display(self, shown: ShownPicture | None) -> None:
        same = shown and self.shown and (shown.source, shown.photo) == (self.shown.source, self.shown.photo)
        self.shown = shown
        if not same:
            self._forget_picture()
            if shown and shown.photo and shown.thumbnail is not None:
                self._take(Loaded(shown.thumbnail, QSize(shown.photo.width, shown.photo.height)))
            self._load()
        self.update()

    def rect_of(self, box: Box) -> QRectF:
        assert self.viewport
        corner = QPointF(*self.viewport.to_view(box.x, box.y))
        return QRectF(corner, QPointF(*self.viewport.to_view(box.x + box.width, box.y + box.height)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport:
            self.viewport.resize(self.width(), self.height())
        self._reload_timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.viewport and event.button() == Qt.MouseButton.LeftButton:
            self._drag_rect = QRectF(event.position(), event.position())
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_rect is not None:
            self._drag_rect.setBottomRight(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._finish_box()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if self.viewport is None:
                painter.setPen(self.palette().placeholderText().color())
                text = self.error_text or (tr("Loading…") if self.shown else "")
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
                return
            whole = self.rect_of(Box(0, 0, self.viewport.width, self.viewport.height))
            self._paint_picture(painter, whole)
            if box := self._dragged_box():
                around = QPainterPath()
                around.addRect(whole)
                around.addRect(self.rect_of(box))
                painter.fillPath(around, QColor(0, 0, 0, 110))
                draw_outline(painter, self.rect_of(box))
            elif self.shown and self.shown.outline:
                draw_outline(painter, self.rect_of(self.shown.outline) & whole.adjusted(2, 2, -2, -2))
            if self.error_text:
                where = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
                draw_tag(painter, self.rect(), where, self.error_text, tr("Only a small preview"))

    def _forget_picture(self) -> None:
        self._services.queues.pictures.cancel(self)
        self.viewport = self._drag_rect = None
        self.image, self.error_text, self._asked_side = QImage(), "", 0

    def _paint_picture(self, painter: QPainter, whole: QRectF) -> None:
        painter.drawImage(whole, self.image)

    def _dragged_box(self) -> Box | None:
        if self._drag_rect is None or self.viewport is None:
            return None
        rect = self._drag_rect
        box = self.viewport.box((rect.left(), rect.top()), (rect.right(), rect.bottom()))
        return box if min(box.width, box.height) * self.viewport.scale >= SMALLEST_BOX else None

    def _finish_box(self) -> None:
        box, self._drag_rect = self._dragged_box(), None
        self.update()
        if box:
            self.boxed.emit(box)

    def _load(self) -> None:
        shown = self.shown
        if shown is None:
            return
        if shown.photo and not on_disk(shown.photo):
            self.error_text = (
                tr("The file is only in the cloud, so this is a small preview")
                if shown.photo.online_only
                else tr("The file is offline, so this is only a small preview")
            )
            return
        if self.viewport:
            side = min(self.viewport.width, self.viewport.height) * self.viewport.fitted_scale
        else:
            side = min(self.width(), self.height())
        needed = max(round(side * self.devicePixelRatio()), 1)
        if needed > max(self._asked_side, min(self.image.width(), self.image.height())):
            self._asked_side = needed
            self._services.queues.pictures.submit(
                lambda: whole_image(shown.source, needed), self._take, self._fail, topic=self
            )

    def _take(self, loaded: Loaded) -> None:
        self.image = loaded.image
        if self.viewport is None:
            self.viewport = Viewport(loaded.full_size.width(), loaded.full_size.height())
            self.viewport.resize(self.width(), self.height())
        self.update()

    def _fail(self, error: Exception) -> None:
        self.error_text = readable(str(error))
        self.update()
