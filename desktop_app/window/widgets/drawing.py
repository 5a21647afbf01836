"""The marks that are painted over photos."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from desktop_app.window.widgets.theme import OUTLINE

SHADE = QColor(0, 0, 0, 170)


def draw_outline(painter: QPainter, rect: QRectF) -> None:
    """A bright line on a dark one, so that it shows on any photo."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((SHADE, 4), (OUTLINE, 2)):
        painter.setPen(QPen(colour, width))
        painter.drawRoundedRect(rect, 3, 3)


def draw_tag(painter: QPainter, within: QRect, corner: Qt.AlignmentFlag, *wordings: str) -> None:
    """Draws a small label with the first wording that fits, or else the last one elided."""
    metrics, room = painter.fontMetrics(), within.width() - 22
    text = next((text for text in wordings if metrics.size(0, text).width() <= room), wordings[-1])
    text = "\n".join(
        metrics.elidedText(line, Qt.TextElideMode.ElideRight, room + 1) for line in text.split("\n")
    )
    size = metrics.size(0, text)
    tag = QRectF(0, 0, size.width() + 12, size.height() + 6)
    inside = QRectF(within).adjusted(5, 5, -5, -5)
    x = inside.center().x() - tag.width() / 2 if corner & Qt.AlignmentFlag.AlignHCenter else inside.left()
    y = inside.bottom() - tag.height() if corner & Qt.AlignmentFlag.AlignBottom else inside.top()
    tag.moveTo(QPointF(x, y))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(SHADE)
    painter.drawRoundedRect(tag, 5, 5)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)
