"""Finds a library's index files, and keeps them open from one search to the next."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.analysers.declaration import Analyser
from core.storage.catalogue import Catalogue
from core.storage.library_files import INDEX_FOLDER
from core.storage.segment_builder import index_of
from core.storage.segment_file import DamagedSegment, Segment, open_segment

MOST_BUILT = 1024  # Photos whose postings are sorted in memory at once.


class SegmentFile(NamedTuple):
    first: int
    last: int
    path: Path
    segment: Segment


class SegmentReader:
    """The files of one analyser."""

    def __init__(self, catalogue: Catalogue, analyser: Analyser) -> None:
        self.analyser = analyser
        self.folder = catalogue.folder / INDEX_FOLDER
        self._prefix = f"{analyser.name}-{catalogue.library_id}-{analyser.usable_versions[0]}"
        self._opened: dict[tuple[Path, int], Segment] = {}

    def path_for(self, first: int, last: int, photos: int) -> Path:
        return self.folder / f"{self._prefix}-{first}-{last}-{photos}.segment"

    def sound_files(self) -> list[SegmentFile]:
        """In order and without overlap. Where a merge left its sources behind, the merged file counts."""
        while True:
            with contextlib.suppress(FileNotFoundError):  # It was merged into one that the listing lacks.
                return self._open_listed()

    def _open_listed(self) -> list[SegmentFile]:
        named = []
        for path in self.folder.glob(f"{self._prefix}-*.segment"):
            with contextlib.suppress(ValueError):
                first, last, photos = map(int, path.stem.split("-")[-3:])
                named.append((first, -last, photos, path))
        files: list[SegmentFile] = []
        opened = {}
        for first, negated_last, _, path in sorted(named):
            if not files or first > files[-1].last:
                try:
                    state = path, path.stat().st_mtime_ns
                    opened[state] = self._opened.get(state) or open_segment(path, index_of(self.analyser))
                    files.append(SegmentFile(first, -negated_last, path, opened[state]))
                except (DamagedSegment, OSError):
                    if not os.path.lexists(path):
                        raise FileNotFoundError(path) from None
        self._opened = opened
        return files


def gaps(files: Sequence[SegmentFile], serials: np.ndarray) -> list[np.ndarray]:
    """The runs of these sorted serials that no file covers, none longer than MOST_BUILT."""
    ends = np.array([end for file in files for end in (file.first, file.last + 1)], np.int64)
    runs = np.split(serials, np.searchsorted(serials, ends))[::2]
    return [run[start : start + MOST_BUILT] for run in runs for start in range(0, len(run), MOST_BUILT)]


def unfiled_count(files: Sequence[SegmentFile], serials: np.ndarray) -> int:
    """For serials in any order, among zeros."""
    between = zip([0, *(f.last for f in files)], [*(f.first for f in files), 1 << 32], strict=True)
    return sum(int(np.count_nonzero((serials > a) & (serials < b))) for a, b in between if b - a > 1)
