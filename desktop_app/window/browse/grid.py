"""The scrolling grid of photos. It lays out and paints only what is in view."""

import time
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from core.query.query import Query
from desktop_app.state.history import MOST_STEPS
from desktop_app.state.layout import DIVIDER, HEADING, Cell, Layout, Measure
from desktop_app.state.selection import place_of
from desktop_app.state.wording import tr
from desktop_app.window.browse.date_scrollbar import DateScrollBar
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.browse.grid_painter import GridPainter
from desktop_app.window.browse.thumbnails import Thumbnails
from desktop_app.window.shell.controls import button
from desktop_app.window.shell.services import Services
from desktop_app.window.shell.wheel import LINE, follow_touchpad

MARGIN = 16
SMALLEST_ROW, LARGEST_ROW = 70, 420
CALM_SECONDS = 3.0  # The pointer must have rested this long before photos move under it.


class _Anchor(NamedTuple):
    """A photo that is to stay where it is on the screen."""

    photo_id: int
    y: int


class Grid(QAbstractScrollArea):
    filled = Signal()  # It was painted with no thumbnail missing.

    def __init__(self, services: Services, gallery: Gallery) -> None:
        super().__init__()
        self._gallery, self._preferences = gallery, services.preferences
        self.thumbnails = Thumbnails(services, self)
        self.arrangement: Layout | None = None
        self._row_height = min(max(self._preferences.row_height, SMALLEST_ROW), LARGEST_ROW)
        self._left_at: dict[Query, list[_Anchor]] = {}
        self._pointed_at = -CALM_SECONDS
        self.bar = DateScrollBar(self)
        self.setVerticalScrollBar(self.bar)
        self.bar.setSingleStep(LINE)  # After the line above, which copies the old bar's step.
        follow_touchpad(self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Photos"))
        self.viewport().setMouseTracking(True)
        self.divider = button("", gallery.toggle_less_certain)
        self.divider.setParent(self.viewport())
        self.divider.hide()
        self.thumbnails.arrived.connect(self.viewport().update)
        gallery.selection_changed.connect(self.viewport().update)
        gallery.replaced.connect(self._show_other)
        for signal in (gallery.updated, gallery.rearranged):
            signal.connect(lambda: self._arrange(self._anchors()))
        gallery.holds.append(self._is_pointed_at)

    @property
    def row_height(self) -> int:
        return self._row_height

    def set_row_height(self, height: int) -> None:
        self._preferences.row_height = self._row_height = height
        self._measure()

    def rect_of(self, place: int) -> QRect:
        assert self.arrangement
        return QRect(*self.arrangement.cell(place)[1:]).translated(self._origin())

    def cell_at(self, point: QPoint) -> Cell | None:
        point = point - self._origin()
        return self.arrangement.cell_at(point.x(), point.y()) if self.arrangement else None

    def visible_cells(self) -> list[Cell]:
        top = self.bar.value()
        return list(self.arrangement.cells(top, top + self.viewport().height())) if self.arrangement else []

    def reveal(self, place: int) -> None:
        rect = self.rect_of(place)
        below = rect.bottom() + DIVIDER - self.viewport().height()
        above = rect.top() - HEADING
        self.bar.setValue(self.bar.value() + (above if above < 0 else min(max(below, 0), above)))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in {QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel}:
            self._pointed_at = time.monotonic()
        elif event.type() == QEvent.Type.Leave:
            self._pointed_at = -CALM_SECONDS
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_bar()
        self._measure()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._show_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().base())
            if (layout := self.arrangement) is None:
                return
            self._want_thumbnails(layout)
            painter.translate(self._origin())
            artist = GridPainter(self._gallery, self.thumbnails, layout)
            artist.paint(painter, event.rect().translated(-self._origin()), self.palette(), self.hasFocus())
        if not self.thumbnails.missing:
            self.filled.emit()

    def _show_view(self) -> None:
        self._place_divider()
        self.viewport().update()

    def _want_thumbnails(self, layout: Layout) -> None:
        top, height, density = self.bar.value(), self.viewport().height(), self.devicePixelRatio()
        sizes = GridPainter(self._gallery, self.thumbnails, layout).sizes
        self.thumbnails.want(
            sizes(top, top + height, density),
            lambda: sizes(top + height, top + 2 * height, density) | sizes(top - height, top, density),
        )

    def _origin(self) -> QPoint:
        return QPoint(MARGIN, -self.bar.value())

    def _measure(self) -> None:
        width, dated_width = (
            max(self.width() - self.bar.width_for(dated) - MARGIN, SMALLEST_ROW) for dated in (False, True)
        )
        self._gallery.set_measure(Measure(width, dated_width, self._row_height))

    def _is_pointed_at(self) -> bool:
        choosing = QApplication.activePopupWidget() is not None and self.hasFocus()
        return choosing or self.bar.isSliderDown() or time.monotonic() - self._pointed_at < CALM_SECONDS

    def _anchors(self) -> list[_Anchor]:
        """The best first: the current photo if it is in view, then the others. At the top, none."""
        if self.arrangement is None or not self.bar.value():
            return []
        ids, current = self.arrangement.sheet.results.ids, self._gallery.selection.current
        current_id = None if current is None else self._gallery.ids[current]
        cells = sorted(self.visible_cells(), key=lambda cell: ids[cell.place] != current_id)
        return [_Anchor(int(ids[cell.place]), cell.y - self.bar.value()) for cell in cells[:8]]

    def _show_other(self, returning: bool) -> None:
        assert self._gallery.sheet
        if self.arrangement:
            self._left_at[self.arrangement.sheet.query] = self._anchors()
            if len(self._left_at) > MOST_STEPS:
                del self._left_at[next(iter(self._left_at))]
        self.bar.setValue(0)
        self._arrange(self._left_at.pop(self._gallery.sheet.query, []) if returning else [])

    def _arrange(self, anchors: list[_Anchor]) -> None:
        self.arrangement = self._gallery.layout
        if self.arrangement is None:
            return
        self.bar.setFixedWidth(self.bar.width_for(self.arrangement.sheet.dated))
        self.bar.follow(self.arrangement)
        self._fit_bar()
        for anchor in anchors:
            if (place := place_of(anchor.photo_id, self._gallery.ids)) is not None:
                self.bar.setValue(self.arrangement.cell(place).y - anchor.y)
                break
        if self.isVisible():
            self._want_thumbnails(self.arrangement)  # Sooner than the paint would.
        self.divider.setText(
            tr("Hide less certain") if self._gallery.less_certain else tr("Show less certain")
        )
        self.divider.adjustSize()
        self._show_view()

    def _fit_bar(self) -> None:
        height = self.arrangement.height + MARGIN if self.arrangement else 0
        self.bar.setRange(0, max(height - self.viewport().height(), 0))
        self.bar.setPageStep(self.viewport().height())

    def _place_divider(self) -> None:
        top = self.arrangement.divider_top if self.arrangement else None
        shown = top is not None and -DIVIDER < top - self.bar.value() < self.screen().size().height()
        self.divider.setVisible(shown)
        if top is not None and shown:
            corner = QPoint(
                (self.viewport().width() - MARGIN - self.divider.width()) // 2,
                top + (DIVIDER - self.divider.height()) // 2 - 2,
            )
            self.divider.move(corner + self._origin())
