"""The library as a search sees it: one row for each visible photo, and its codes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.errors import LookalikeError
from core.lazy import lazy
from core.storage.catalogue import Catalogue
from core.storage.code_kinds import DETAIL, QUICK, Kind
from core.storage.codes import Codes, Scans
from core.storage.column_cache import Roster, RosterReader
from core.storage.photos import Photo, Photos
from core.storage.segment_reader import SegmentReader, unfiled_count
from core.storage.segment_writer import update_segments

_MOST_UNFILED = 2048


class _Kept:
    """What one snapshot leaves for the next, so that a change costs little however large the library is."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.place = catalogue.folder, catalogue.library_id
        self.roster = RosterReader()
        self.shelves = {kind: SegmentReader(catalogue, kind) for kind in (QUICK, DETAIL)}
        self.scans: dict[Kind, Scans] = {kind: {} for kind in self.shelves}
        self.new_thumbnails: dict[int, bytes] = {}  # By photo. They replace damaged ones.

    def lacks_many_files(self, roster: Roster) -> bool:
        return any(
            unfiled_count(shelf.sound_files(), getattr(roster, kind.name)) > _MOST_UNFILED
            for kind, shelf in self.shelves.items()
        )


class Snapshot:
    def __init__(self, catalogue: Catalogue, kept: _Kept) -> None:
        self._catalogue, self._kept = catalogue, kept
        self.revision = catalogue.revision()
        self.roster = roster = kept.roster.read(catalogue.db)
        self.ids = np.flatnonzero(roster.widths > 0)
        self.widths, self.heights = roster.widths[self.ids], roster.heights[self.ids]
        self.taken = roster.taken[self.ids].view("datetime64[s]")

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def db(self) -> sqlite3.Connection:
        return self._catalogue.db

    @lazy
    def quick(self) -> Codes:
        return self._codes(QUICK, self.roster.quick)

    @lazy
    def detail(self) -> Codes:
        return self._codes(DETAIL, self.roster.detail)

    @cached_property
    def aspects(self) -> np.ndarray:
        return self.widths / self.heights

    def embeddings(self, rows: np.ndarray) -> np.ndarray:
        return AttributeEncoder.shipped().unpacked(self.quick.fine("embedding", rows))

    def size(self, row: int) -> tuple[int, int]:
        return int(self.widths[row]), int(self.heights[row])

    def rows_of(self, ids: np.ndarray) -> np.ndarray:
        """-1 for a photo that is not visible."""
        return self._row_by_id.take(ids, mode="clip")

    def thumbnail(self, row: int) -> bytes:
        """Empty if it is lost."""
        photo = int(self.ids[row])
        select = "SELECT CAST(jpeg AS BLOB) FROM thumbnails WHERE photo = ?"
        return (
            self._kept.new_thumbnails.get(photo) or (self.db.execute(select, (photo,)).fetchone() or [b""])[0]
        )

    def replace_thumbnail(self, row: int, jpeg: bytes) -> None:
        """It is stored when the read ends."""
        self._kept.new_thumbnails[int(self.ids[row])] = jpeg

    def photo(self, row: int) -> Photo:
        return Photos(self._catalogue).get(self.ids[row])

    @cached_property
    def _row_by_id(self) -> np.ndarray:
        rows = np.full(len(self.roster.widths) + 1, -1, np.int32)
        rows[self.ids] = np.arange(len(self.ids))
        return rows

    def _codes(self, kind: Kind, serials: np.ndarray) -> Codes:
        return Codes(self._catalogue, self._kept.shelves[kind], self._kept.scans[kind], serials[self.ids])


class LibraryIndex:
    """Hands out the newest snapshot, and keeps it for as long as the library doesn't change."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._lock = threading.Lock()
        self._kept: _Kept | None = None
        self._snapshot: Snapshot | None = None
        self._repaired: tuple[_Kept | None, int] | None = None

    @contextmanager
    def reading(self, codes: bool = True) -> Iterator[Snapshot]:
        """Within the block, this thread sees the catalogue as it was at the start, whoever writes.

        Browsing needs no `codes`, and so never waits for lost index files to be made again.
        """
        catalogue = self._catalogue
        catalogue.refresh()
        with catalogue.guarded():
            if codes:
                self._repair()
            db = catalogue.db
            db.execute("BEGIN")
            try:
                yield self._newest()
            finally:
                db.rollback()
        self._store_thumbnails()

    def _store_thumbnails(self) -> None:
        if waiting := self._kept and self._kept.new_thumbnails:
            # A library that can't be written to just now can still be searched. The next read tries again.
            with suppress(LookalikeError), self._catalogue.transaction() as db:
                for photo, jpeg in waiting.copy().items():
                    db.execute(
                        "INSERT OR REPLACE INTO thumbnails SELECT id, ? FROM photos WHERE id = ?",
                        (jpeg, photo),
                    )
                    waiting.pop(photo, None)

    def _newest(self) -> Snapshot:
        catalogue = self._catalogue
        with self._lock:
            if not self._kept or self._kept.place != (catalogue.folder, catalogue.library_id):
                self._kept, self._snapshot = _Kept(catalogue), None
            if self._snapshot is None or self._snapshot.revision != catalogue.revision():
                self._snapshot = Snapshot(catalogue, self._kept)
            return self._snapshot

    def _repair(self) -> None:
        """What lost files held can be searched from the catalogue, but much of it would not fit in memory."""
        with self.reading(codes=False) as snapshot:
            kept = self._kept
        if kept and (kept, snapshot.revision) != self._repaired:
            if kept.lacks_many_files(snapshot.roster):
                update_segments(self._catalogue)
            self._repaired = kept, snapshot.revision
