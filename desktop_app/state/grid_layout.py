"""Justified rows: each photo keeps its shape, and each full row fills the width."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from desktop_app.state.result_sections import ResultSections

GAP = 4
HEADING = 40
DIVIDER = 60  # The height of the strip that holds "Show less certain".
RUN = 400  # Photos are split into runs of this many, whose rows NumPy can then break in parallel.


class Cell(NamedTuple):
    position: int
    x: int
    y: int
    width: int
    height: int


class GridMetrics(NamedTuple):
    width: int = 1000
    dated_width: int = 1000  # For results in date order, where the scrollbar is wider.
    row_height: int = 160


class GridLayout:
    """Stores a few numbers for each row, and computes cells on demand."""

    def __init__(self, sections: ResultSections, metrics: GridMetrics) -> None:
        self.sections, self.metrics = sections, metrics
        self.less_certain = False  # Whether less certain photos show. They are always laid out.
        self.width = width = metrics.dated_width if sections.dated else metrics.width
        section_starts, row_height = sections.section_starts, metrics.row_height
        self._bounds = _break_rows(sections, section_starts, len(sections.results.ids), width / row_height)
        first_rows = np.searchsorted(self._bounds, section_starts)

        self._shapes = np.diff(sections.edges[self._bounds])
        fitted = np.maximum(width - GAP * (np.diff(self._bounds) - 1), 1) / self._shapes
        self._full = np.ones(len(fitted), bool)
        last_rows = first_rows - 1  # Each section's last row; the -1 is the very last.
        self._full[last_rows] = fitted[last_rows] <= row_height * 1.2
        self._heights = np.maximum(np.rint(np.where(self._full, fitted, row_height)), 1).astype(np.int64)

        above = np.zeros(len(fitted), np.int64)
        above[first_rows] = np.where(
            section_starts >= sections.results.sure, DIVIDER, HEADING * sections.dated
        )
        self._bottoms = np.cumsum(above + self._heights + GAP)
        self._tops = self._bottoms - self._heights - GAP
        self.section_tops = self._tops[first_rows] - above[first_rows]

    @property
    def count(self) -> int:
        return len(self.sections.results.ids) if self.less_certain else self.sections.results.sure

    @property
    def divider_top(self) -> int | None:
        return int(self.section_tops[-1]) if self.sections.has_less_certain else None

    @property
    def height(self) -> int:
        if self.divider_top is not None and not self.less_certain:
            return self.divider_top + DIVIDER
        return int(self._bottoms[-1]) if self.count else 0

    def cells(self, top: int, bottom: int) -> Iterator[Cell]:
        """The cells that overlap this vertical range."""
        first = np.searchsorted(self._bottoms, top, "right")
        for row in range(first, min(int(np.searchsorted(self._tops, bottom)), self._row_of(self.count))):
            yield from self._row(row)

    def cell(self, position: int) -> Cell:
        row = self._row_of(position)
        return self._row(row)[position - self._bounds[row]]

    def cell_at(self, x: int, y: int) -> Cell | None:
        for cell in self.cells(y, y + 1):
            if cell.x <= x < cell.x + cell.width and y < cell.y + cell.height:
                return cell
        return None

    def neighbour(self, position: int, rows: int) -> int:
        """The photo that lies this many rows below, or above if negative."""
        cell = self.cell(position)
        row = min(max(self._row_of(position) + rows, 0), self._row_of(self.count - 1))
        middle = 2 * cell.x + cell.width
        return min(self._row(row), key=lambda other: abs(2 * other.x + other.width - middle)).position

    def section_at(self, y: int) -> int:
        return max(int(np.searchsorted(self.section_tops, y, "right")) - 1, 0)

    def _row_of(self, position: int) -> int:
        return int(np.searchsorted(self._bounds, position, "right")) - 1

    def _row(self, row: int) -> list[Cell]:
        start, stop = self._bounds[row : row + 2].tolist()
        top, height = int(self._tops[row]), int(self._heights[row])
        room = self.width - GAP * (stop - start - 1)
        scale = room / self._shapes[row] if self._full[row] else height
        shapes = self.sections.edges[start : stop + 1].tolist()
        edges = [round((edge - shapes[0]) * scale) for edge in shapes]
        return [
            Cell(start + column, edges[column] + GAP * column, top, edges[column + 1] - edges[column], height)
            for column in range(stop - start)
        ]


def _break_rows(sections: ResultSections, section_starts: np.ndarray, count: int, room: float) -> np.ndarray:
    """The position of each row's first photo, followed by `count`.

    `room` is a row's width over its height.
    """
    breaks = np.zeros(count + 1, bool)
    breaks[count] = True
    section_stops = np.append(section_starts, count)[1:]
    for start, stop in zip(section_starts.tolist(), section_stops.tolist(), strict=True):
        breaks[start : max(stop - RUN, start) + 1 : RUN] = True
    runs = np.flatnonzero(breaks)
    starts, stops = runs[:-1], runs[1:]
    # A row that would end past this point takes the rest of its run, so that no run ends in a short row.
    last_ends = np.minimum(sections.nearest_edges(sections.edges[stops] - room * 0.6), stops - 1)
    last_ends = np.where(np.isin(stops, section_stops), stops - 1, last_ends)
    while len(starts):
        ends = np.maximum(sections.nearest_edges(sections.edges[starts] + room), starts + 1)
        going = ends <= last_ends
        starts, last_ends = ends[going], last_ends[going]
        breaks[starts] = True
    return np.flatnonzero(breaks)
