"""Results divided into sections, ready to be laid out at any width."""

from datetime import date

import numpy as np

from core import Query, Results, Sort

NARROWEST, WIDEST = 5 / 16, 6.0  # Limits of a cell's aspect ratio. Other photos get a border.
_BINS = 4  # Bins per unit of length in the table of nearest edges.


class ResultSections:
    """Built on the search thread, because it does work for every photo."""

    def __init__(self, query: Query, results: Results) -> None:
        self.query = query
        self.results = results
        self.dated = results.sure > 0 and (not results.ranked or query.sort is not Sort.BEST)
        # The photos' left edges in one long row of height 1, followed by the last one's right edge.
        self.edges = np.zeros(len(results.ids) + 1)
        # Sums of float32 ratios are exact in float64, so rounding in one section can't affect another.
        shapes = np.divide(results.widths, results.heights, out=self.edges[1:], dtype=np.float32)
        np.cumsum(shapes.clip(NARROWEST, WIDEST, out=shapes), out=shapes)
        self._nearest_edges = _nearest_edge_table(self.edges)
        starts = np.zeros(min(results.sure, 1), np.int64)
        if self.dated:
            starts = _month_starts(results.taken[: results.sure])
        self._months = results.taken[starts if self.dated else slice(0)].astype("datetime64[M]")
        # The less certain photos are the last section.
        self.section_starts = np.append(starts, results.sure) if self.has_less_certain else starts

    @property
    def has_less_certain(self) -> bool:
        return self.results.sure < len(self.results.ids)

    def nearest_edges(self, positions: np.ndarray) -> np.ndarray:
        at_bin = self._nearest_edges.take((positions * _BINS).astype(np.int64), mode="clip")
        following = np.minimum(at_bin + 1, len(self.edges) - 1)
        return np.where(self.edges[at_bin] + self.edges[following] <= 2 * positions, following, at_bin)

    def month(self, section: int) -> date | None:
        return self._months[section].item() if section < len(self._months) else None

    def first_sections_of_years(self) -> list[int]:
        years = self._months.astype("datetime64[Y]").view(np.int64)
        return [0, *(np.flatnonzero(np.diff(years)) + 1).tolist()] if self.dated else []


def _nearest_edge_table(edges: np.ndarray) -> np.ndarray:
    """The nearest edge for each bin. A binary search for each row would be too slow for a million photos."""
    table = np.zeros(int(edges[-1] * _BINS) + 2, np.int32)
    middles = edges[:-1] + edges[1:]
    middles *= _BINS / 2
    # No two midpoints share a bin, since every cell is wider than one.
    table[np.ceil(middles, out=middles).astype(np.intp)] = 1
    return np.cumsum(table, out=table)


def _month_starts(taken: np.ndarray) -> np.ndarray:
    """The position at which each month starts. The dates are sorted, in either direction."""
    newest_first = taken[0] > taken[-1]
    rising = taken[::-1] if newest_first else taken
    first, last = rising[[0, -1]].astype("datetime64[M]")
    turns = np.searchsorted(
        rising.view(np.int64), np.arange(first + 1, last + 1).astype(taken.dtype).view(np.int64)
    )
    return np.array(sorted({0, *(len(taken) - turns if newest_first else turns).tolist()}))
