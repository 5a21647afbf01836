"""One picture, as sharp as the view needs, on which a box can be drawn."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.media.box import Box
from desktop_app.state.viewport import Viewport
from desktop_app.state.wording import readable, tr
from desktop_app.window.browse.drawing import draw_outline, draw_tag
from desktop_app.window.browse.pictures import Loaded, on_disk, whole_image
from desktop_app.window.browse.spotlight import Subject
from desktop_app.window.shell.services import Services

SMALLEST_BOX = 6  # On the screen. Less than this is a slip of the hand.
SETTLE_MS = 120


class PictureView(QWidget):
    boxed = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.subject: Subject | None = None
        self.viewport: Viewport | None = None  # None until the picture's size is known.
        self.image = QImage()
        self.trouble = ""
        self._asked_side = 0
        self._draft: QRectF | None = None  # The box being drawn, from where it began.
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._load)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName(tr("Picture"))
        self.setAccessibleDescription(tr("Drag a box around a thing to find it in other photos"))

    def display(self, subject: Subject | None) -> None:
        same = (
            subject
            and self.subject
            and (subject.source, subject.photo) == (self.subject.source, self.subject.photo)
        )
        self.subject = subject
        if not same:
            self._forget_picture()
            if subject and subject.photo and subject.thumbnail is not None:
                self._take(Loaded(subject.thumbnail, QSize(subject.photo.width, subject.photo.height)))
            self._load()
        self.update()

    def rect_of(self, box: Box) -> QRectF:
        assert self.viewport
        corner = QPointF(*self.viewport.to_view(box.x, box.y))
        return QRectF(corner, QPointF(*self.viewport.to_view(box.x + box.width, box.y + box.height)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.viewport:
            self.viewport.resize(self.width(), self.height())
        self._settle.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.viewport and event.button() == Qt.MouseButton.LeftButton:
            self._draft = QRectF(event.position(), event.position())
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._draft is not None:
            self._draft.setBottomRight(event.position())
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
                text = self.trouble or (tr("Loading…") if self.subject else "")
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
                return
            whole = self.rect_of(Box(0, 0, self.viewport.width, self.viewport.height))
            self._paint_picture(painter, whole)
            if box := self._drafted_box():
                around = QPainterPath()
                around.addRect(whole)
                around.addRect(self.rect_of(box))
                painter.fillPath(around, QColor(0, 0, 0, 110))
                draw_outline(painter, self.rect_of(box))
            elif self.subject and self.subject.outline:
                draw_outline(painter, self.rect_of(self.subject.outline) & whole.adjusted(2, 2, -2, -2))
            if self.trouble:
                where = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
                draw_tag(painter, self.rect(), where, self.trouble, tr("Only a small preview"))

    def _forget_picture(self) -> None:
        self._services.lanes.pictures.withdraw(self)
        self.viewport = self._draft = None
        self.image, self.trouble, self._asked_side = QImage(), "", 0

    def _paint_picture(self, painter: QPainter, whole: QRectF) -> None:
        painter.drawImage(whole, self.image)

    def _drafted_box(self) -> Box | None:
        if self._draft is None or self.viewport is None:
            return None
        draft = self._draft
        box = self.viewport.box((draft.left(), draft.top()), (draft.right(), draft.bottom()))
        return box if min(box.width, box.height) * self.viewport.scale >= SMALLEST_BOX else None

    def _finish_box(self) -> None:
        box, self._draft = self._drafted_box(), None
        self.update()
        if box:
            self.boxed.emit(box)

    def _load(self) -> None:
        subject = self.subject
        if subject is None:
            return
        if subject.photo and not on_disk(subject.photo):
            self.trouble = (
                tr("The file is only in the cloud, so this is a small preview")
                if subject.photo.online_only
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
            self._services.lanes.pictures.ask(
                lambda: whole_image(subject.source, needed), self._take, self._fail, topic=self
            )

    def _take(self, loaded: Loaded) -> None:
        self.image = loaded.image
        if self.viewport is None:
            self.viewport = Viewport(loaded.full_size.width(), loaded.full_size.height())
            self.viewport.resize(self.width(), self.height())
        self.update()

    def _fail(self, error: Exception) -> None:
        self.trouble = readable(str(error))
        self.update()
