"""Keeps the index files in step with the catalogue.

A file covers a range of serials and is never changed. New codes go into small files, and neighbours of like
size merge, so a photo is rewritten a few times in all and the whole index never is.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from core.errors import LookalikeError
from core.index import postings
from core.library.catalogue import CATALOGUE, Catalogue
from core.library.code_kinds import DETAIL, QUICK, Kind
from core.library.segment_file import DamagedSegment, Segment, open_segment, write_segment

LEAST_WRITTEN = 256  # Fewer new photos than this are searched straight from the catalogue.
MOST_BUILT = 1024  # In memory at once.


class SegmentFile(NamedTuple):
    first: int
    last: int
    path: Path
    segment: Segment


def _prefix(catalogue: Catalogue, kind: Kind) -> str:
    return f"{kind.name}-{catalogue.library_id}-{kind.version}"


def sound_files(catalogue: Catalogue, kind: Kind) -> list[SegmentFile]:
    """In order and without overlap. Where a merge left its sources behind, the merged file counts."""
    named = []
    for path in (catalogue.folder / "index").glob(f"{_prefix(catalogue, kind)}-*.segment"):
        with contextlib.suppress(ValueError):
            first, last, photos = map(int, path.stem.split("-")[-3:])
            named.append((first, -last, photos, path))
    files: list[SegmentFile] = []
    for first, negated_last, _, path in sorted(named):
        if not files or first > files[-1].last:
            with contextlib.suppress(DamagedSegment, OSError):
                segment = open_segment(path, kind.scan_record, kind.posting_words)
                files.append(SegmentFile(first, -negated_last, path, segment))
    return files


def gaps(files: Sequence[SegmentFile], serials: np.ndarray) -> list[np.ndarray]:
    """The runs of these sorted serials that no file covers, none longer than MOST_BUILT."""
    borders = np.searchsorted(serials, [end for file in files for end in (file.first, file.last + 1)])
    runs = np.split(serials, borders)[::2]
    return [run[start : start + MOST_BUILT] for run in runs for start in range(0, len(run), MOST_BUILT)]


class _Writer:
    def __init__(self, catalogue: Catalogue, kind: Kind) -> None:
        self._catalogue = catalogue
        self._kind = kind
        self.serials = kind.serials(catalogue.db)
        newest = catalogue.db.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = ?", (kind.table,))
        given_out = newest.fetchone()[0]
        # A file from beyond the catalogue's end belongs to a newer copy of the catalogue.
        self.files = [file for file in sound_files(catalogue, kind) if file.last <= given_out]

    def fill_gaps(self, least: int) -> None:
        for run in gaps(self.files, self.serials):
            if len(run) >= least or (self.files and run[0] < self.files[-1].last):
                self._sync_catalogue()
                photos, table = self._kind.build(self._catalogue.db, int(run[0]), int(run[-1]))
                self._add(int(run[0]), int(run[-1]), photos, iter([table]))
                self.merge_neighbours()

    def merge_neighbours(self) -> None:
        for index in reversed(range(1, len(self.files))):
            pair = self.files[index - 1 : index + 1]
            older, newer = (len(file.segment.photos) for file in pair)
            between = np.searchsorted(self.serials, [pair[0].last + 1, pair[1].first])
            if older < 2 * newer and older + newer <= postings.MOST_PHOTOS and between[0] == between[1]:
                self._rewrite(pair)

    def drop_deleted(self, least_share: float) -> None:
        for file in list(self.files):
            if (~self._alive(file)).mean() > least_share:
                self._rewrite([file])

    def tidy(self) -> None:
        wanted = {file.path for file in self.files}
        for path in set((self._catalogue.folder / "index").glob(f"{self._kind.name}-*")) - wanted:
            with contextlib.suppress(PermissionError):  # Windows, while it is mapped. The next tidy gets it.
                path.unlink()

    def _alive(self, file: SegmentFile) -> np.ndarray:
        return np.isin(file.segment.photos["serial"], self.serials)

    def _rewrite(self, old: Sequence[SegmentFile]) -> None:
        alive = [self._alive(file) for file in old]
        kept = np.concatenate(alive)
        numbers = np.split(
            np.where(kept, np.cumsum(kept) - 1, -1), np.cumsum([len(part) for part in alive])[:-1]
        )
        photos = np.concatenate([file.segment.photos for file in old])[kept]
        self.files = [file for file in self.files if not old[0].first <= file.first <= old[-1].last]
        self._add(
            old[0].first, old[-1].last, photos, postings.merged([f.segment.postings for f in old], numbers)
        )

    def _add(self, first: int, last: int, photos: np.ndarray, tables: Iterator[np.ndarray]) -> None:
        if len(photos):
            name = f"{_prefix(self._catalogue, self._kind)}-{first}-{last}-{len(photos)}.segment"
            path = self._catalogue.folder / "index" / name
            write_segment(path, photos, tables)
            segment = open_segment(path, self._kind.scan_record, self._kind.posting_words)
            self.files = sorted(
                [*self.files, SegmentFile(first, last, path, segment)], key=lambda file: file.first
            )
        self.tidy()

    def _sync_catalogue(self) -> None:
        """After a power cut, the catalogue must not give out again a serial that a file already covers."""
        with (
            contextlib.suppress(FileNotFoundError),
            open(self._catalogue.folder / f"{CATALOGUE}-wal", "r+b") as log,
        ):
            os.fsync(log.fileno())


def _maintain(catalogue: Catalogue, least_written: int, least_deleted_share: float) -> None:
    try:
        (catalogue.folder / "index").mkdir(mode=0o700, exist_ok=True)
        with FileLock(catalogue.folder / "index.lock", mode=0o600), catalogue.guarded():
            for kind in (QUICK, DETAIL):
                writer = _Writer(catalogue, kind)
                writer.drop_deleted(least_deleted_share)
                writer.fill_gaps(least_written)
                writer.tidy()
    except OSError as error:
        raise LookalikeError(
            f"The library in {catalogue.folder} can't be written: {error.strerror}."
        ) from error


def update_segments(catalogue: Catalogue, final: bool = False) -> None:
    """Writes new codes out, merges files, and makes damaged or missing ones again."""
    _maintain(catalogue, 1 if final else LEAST_WRITTEN, least_deleted_share=0.25)


def purge_segments(catalogue: Catalogue) -> None:
    """Leaves nothing of deleted photos in any file."""
    _maintain(catalogue, LEAST_WRITTEN, least_deleted_share=0)
