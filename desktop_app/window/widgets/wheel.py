"""Scrolling with a touchpad, which moves a view by pixels where a mouse wheel moves it by lines."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QAbstractScrollArea, QScrollBar

LINE_PIXELS = 40  # In pixels. A wheel's notch usually scrolls three lines.


def touchpad_pixels(event: QWheelEvent) -> QPoint:
    """Null for a wheel, and on X11, where Qt's manual says that the pixels are unreliable."""
    return QPoint() if QGuiApplication.platformName() == "xcb" else event.pixelDelta()


def follow_touchpad(view: QAbstractScrollArea) -> None:
    """Makes the content move as far as the fingers do. Qt's scroll bars read only the wheel's angle."""
    if isinstance(view, QAbstractItemView):
        view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    bar = view.verticalScrollBar()
    bar.installEventFilter(_PixelScrolling(bar))


class _PixelScrolling(QObject):
    def eventFilter(self, bar: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QWheelEvent) and isinstance(bar, QScrollBar)):
            return False
        pixels = touchpad_pixels(event).y()
        if not pixels or event.modifiers() != Qt.KeyboardModifier.NoModifier:
            return False
        bar.setSliderPosition(bar.value() - pixels)
        event.accept()
        return True
