"""Paints the grid: month headings, thumbnails, match outlines and the selection."""

from datetime import date

from PySide6.QtCore import QLocale, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette, QPen

from core import Reason
from desktop_app.state.grid_layout import DIVIDER, HEADING, Cell, GridLayout
from desktop_app.state.result_sections import NARROWEST, WIDEST
from desktop_app.state.wording import dotted, pixels_text, tr
from desktop_app.window.photos.gallery import Gallery
from desktop_app.window.photos.thumbnails import Thumbnails
from desktop_app.window.widgets.drawing import draw_outline, draw_tag
from desktop_app.window.widgets.theme import icon

Align = Qt.AlignmentFlag


def month_text(month: date) -> str:
    return f"{QLocale().standaloneMonthName(month.month)} {month.year}"


class GridPainter:
    """Paints in the layout's coordinates."""

    def __init__(self, gallery: Gallery, thumbnails: Thumbnails, layout: GridLayout) -> None:
        self._gallery, self._thumbnails, self._layout = gallery, thumbnails, layout
        self._results = layout.sections.results

    def picture_rect(self, cell: Cell) -> QRect:
        rect = QRect(cell.x, cell.y, cell.width, cell.height)
        full = QSize(int(self._results.widths[cell.position]), int(self._results.heights[cell.position]))
        if NARROWEST <= full.width() / full.height() <= WIDEST:
            return rect
        inner = QRect(
            rect.topLeft(),
            full.scaled(rect.size(), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)),
        )
        inner.moveCenter(rect.center())
        return inner

    def sizes(self, top: int, bottom: int, density: float) -> dict[int, QSize]:
        return {
            int(self._results.ids[cell.position]): self.picture_rect(cell).size() * density
            for cell in self._layout.cells(top, bottom)
        }

    def paint(self, painter: QPainter, band: QRect, palette: QPalette, focused: bool) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        font = painter.font()
        painter.setFont(_resized(font, 1.05, QFont.Weight.DemiBold))
        painter.setPen(palette.text().color())
        self._paint_headings(painter, band)
        if (top := self._layout.divider_top) is not None:
            painter.fillRect(QRect(0, top + DIVIDER // 2 - 2, self._layout.width, 1), palette.mid())
        painter.setFont(_resized(font, 0.9, QFont.Weight.Normal))
        for cell in self._layout.cells(band.top(), band.bottom() + 1):
            self._paint_photo(painter, cell, palette)
            self._paint_selection(painter, cell, palette, focused)

    def _paint_headings(self, painter: QPainter, band: QRect) -> None:
        layout = self._layout
        for section in range(layout.section_at(band.top()), layout.section_at(band.bottom()) + 1):
            if month := layout.sections.month(section):
                rect = QRect(0, int(layout.section_tops[section]), layout.width, HEADING - 8)
                painter.drawText(rect, Align.AlignBottom, month_text(month))

    def _paint_photo(self, painter: QPainter, cell: Cell, palette: QPalette) -> None:
        results, photo_id = self._results, int(self._results.ids[cell.position])
        width, height = int(results.widths[cell.position]), int(results.heights[cell.position])
        whole, rect = QRect(*cell[1:]), self.picture_rect(cell)
        thumbnail = self._thumbnails.get(photo_id)
        if thumbnail is None or thumbnail.pixmap.isNull() or rect != whole:
            painter.fillRect(whole, palette.alternateBase())
        if thumbnail:
            painter.drawPixmap(rect, thumbnail.pixmap)
        box = results.boxes.get(photo_id)
        edge, other_edge = Align.AlignBottom, Align.AlignTop
        if box:
            if 2 * box.y + box.height > height:  # Put the tag at the edge away from the match.
                edge, other_edge = other_edge, edge
            across, down = rect.width() / width, rect.height() / height
            outline = QRectF(box.x * across, box.y * down, box.width * across, box.height * down)
            draw_outline(painter, outline.translated(rect.topLeft()) & QRectF(rect.adjusted(2, 2, -2, -2)))
        if results.reasons[cell.position] == Reason.SAME_PICTURE:
            same, size = tr("Same picture"), pixels_text(width, height)
            draw_tag(
                painter,
                whole,
                edge,
                dotted(same, size),
                f"{same}\n{size}",
                f"{tr('Same')}\n{size}",
            )
        if thumbnail and thumbnail.offline:
            draw_tag(painter, whole, other_edge, tr("Offline"))
        if photo_id in self._gallery.marks:
            mark = icon("right" if self._gallery.marks[photo_id] else "wrong")
            mark.paint(painter, QRect(whole.right() - 30, whole.top() + 7, 24, 24))

    def _paint_selection(self, painter: QPainter, cell: Cell, palette: QPalette, focused: bool) -> None:
        selection, rect = self._gallery.selection, QRectF(*cell[1:])
        accent = palette.highlight().color()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if cell.position in selection:
            painter.fillRect(rect, QColor(accent.red(), accent.green(), accent.blue(), 36))
            for colour, width in ((palette.base().color(), 5), (accent, 3)):
                painter.setPen(QPen(colour, width, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(rect.adjusted(width / 2, width / 2, -width / 2, -width / 2))
        elif focused and cell.position == selection.current:
            painter.setPen(QPen(accent, 2, Qt.PenStyle.DotLine))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))


def _resized(font: QFont, factor: float, weight: QFont.Weight) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * factor)
    made.setWeight(weight)
    return made
