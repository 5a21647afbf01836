"""Results divided into sections, ready to be laid out at any width."""

from datetime import date

import numpy as np

from core.search.query import Query, Sort
from core.search.results import Results

NARROWEST, WIDEST = 0.3, 6.0  # Of a cell, for a height of 1. A thinner photo stands inside its cell.
_NOTCHES = 4  # To a length of 1, in the table of nearest edges.


class Sheet:
    """Made on the search's thread, so that the main one is spared the work on each photo."""

    def __init__(self, query: Query, results: Results) -> None:
        self.query = query
        self.results = results
        self.dated = results.sure > 0 and (not results.ranked or query.sort is not Sort.BEST)
        shapes = np.clip(results.widths / np.maximum(results.heights, 1), NARROWEST, WIDEST)
        # Where each photo begins if all stand in one row of height 1, and where the last one ends.
        self.edges = np.concatenate(([0.0], np.cumsum(shapes)))
        # A binary search for the end of each row would take too long for a million photos.
        middles = np.ceil((self.edges[:-1] + shapes / 2) * _NOTCHES).astype(np.int32)
        spans = np.diff(middles, prepend=0, append=middles.max(initial=0) + 1)
        self._nearest_edges = np.repeat(np.arange(len(self.edges), dtype=np.int32), spans)
        starts = np.zeros(min(results.sure, 1), np.int64)
        self._months = results.taken[:0].astype("datetime64[M]")
        if self.dated:
            months = results.taken[: results.sure].astype("datetime64[M]")
            starts = np.append(starts, np.flatnonzero(np.diff(months.view(np.int64))) + 1)
            self._months = months[starts]
        # The less certain photos are the last section.
        self.section_starts = np.append(starts, results.sure) if self.has_less_certain else starts

    @property
    def has_less_certain(self) -> bool:
        return self.results.sure < len(self.results.ids)

    def nearest_edges(self, positions: np.ndarray) -> np.ndarray:
        return self._nearest_edges.take((positions * _NOTCHES + 0.5).astype(np.int64), mode="clip")

    def month(self, section: int) -> date | None:
        return self._months[section].item() if section < len(self._months) else None

    def first_sections_of_years(self) -> list[int]:
        years = self._months.astype("datetime64[Y]").view(np.int64)
        return [0, *(np.flatnonzero(np.diff(years)) + 1).tolist()] if self.dated else []
