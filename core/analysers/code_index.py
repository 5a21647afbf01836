"""How an analyser's codes are arranged in index files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class CodeIndex:
    """A frame's codes start with one `record`. Any number of other codes may follow it."""

    record: np.dtype
    # The codes that are scanned for every photo: each kind's number of 4-bit parts, and the records' codes.
    short_parts: Mapping[str, int]
    short_codes_of: Callable[[np.ndarray], dict[str, np.ndarray]]
    # The inverted multi-index: its number of cells, and the postings of one frame's codes under a number.
    cells: int
    postings_of: Callable[[bytes, int], np.ndarray]
    columns: tuple[str, ...] = ()  # The record's fields that searches read for every photo.
    rescoring_field: str | None = None  # The record's field of bytes that they read for the best photos.

    @cached_property
    def entry(self) -> np.dtype:
        """What an index file keeps of each frame, beside its codes."""
        return np.dtype([("serial", "<u4"), *((field, self.record[field]) for field in self.columns)])

    @property
    def rescoring_bytes(self) -> int:
        return self.record[self.rescoring_field].itemsize if self.rescoring_field else 0
