"""The library as a search sees it: one row for each visible photo, and its codes."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, cast

import numpy as np

from core.encoding.attributes import AttributeEncoder
from core.index.multi_index import Table
from core.library.catalogue import Catalogue
from core.library.code_kinds import DETAIL, QUICK, Kind
from core.library.segments import gaps, sound_files, update_segments

_PHOTO = np.dtype([("id", np.int64), ("width", np.int32), ("height", np.int32), ("taken", "datetime64[s]")])
_MOST_UNFILED = 2048


def positions(among: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted value is in a sorted array, or -1."""
    if not len(among):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(among, wanted), len(among) - 1)
    return np.where(among[at] == wanted, at, -1)


class Codes:
    """One kind of codes of a snapshot's photos."""

    def __init__(self, catalogue: Catalogue, kind: Kind, ids: np.ndarray) -> None:
        self._catalogue, self._kind = catalogue, kind
        listed = catalogue.db.execute(
            f"SELECT serial, photo FROM {kind.table} WHERE version = ?", (kind.version,)
        )
        owners = np.sort(np.fromiter(listed, [("serial", np.int64), ("photo", np.int64)]), order="serial")
        serials, rows = owners["serial"].copy(), np.append(positions(ids, owners["photo"]), -1)

        files = sound_files(catalogue, kind)
        unfiled = [
            kind.build(catalogue.db, int(run[0]), int(run[-1]))
            for run in gaps(files, serials) or [np.zeros(1)]
        ]
        self._segments = [file.segment for file in files] + unfiled
        self._rows = [rows[positions(serials, segment.photos["serial"])] for segment in self._segments]
        self._serials = np.zeros(len(ids), np.int64)
        for segment, segment_rows in zip(self._segments, self._rows, strict=True):
            self._serials[segment_rows[segment_rows >= 0]] = segment.photos["serial"][segment_rows >= 0]
        self.present = self._serials > 0
        self._columns: dict[str, np.ndarray] = {}

    def column(self, field: str) -> np.ndarray:
        """A scanned field for every row; zeros for a photo without these codes."""
        if field not in self._columns:
            column = np.zeros(len(self.present), self._kind.record[field])
            for segment, rows in zip(self._segments, self._rows, strict=True):
                column[rows[rows >= 0]] = segment.photos[field][rows >= 0]
            self._columns[field] = column
        return self._columns[field]

    def tables(self, allowed: np.ndarray) -> list[Table]:
        return [
            Table(segment.postings, np.where(np.append(allowed, False)[rows], rows, -1))
            for segment, rows in zip(self._segments, self._rows, strict=True)
        ]

    def fine(self, field: str, rows: np.ndarray) -> np.ndarray:
        """A field of the full record, from the catalogue, for rows that are present."""
        layout, offset = cast(Any, self._kind.record.fields)[field]
        parts = self._select(f"substr(data, {offset + 1}, {layout.itemsize})", rows)
        return np.frombuffer(b"".join(parts), layout)

    def whole(self, row: int) -> bytes:
        return self._select("data", np.array([row]))[0]

    def _select(self, what: str, rows: np.ndarray) -> list[bytes]:
        select = f"SELECT {what} FROM json_each(?) CROSS JOIN {self._kind.table} ON serial = value"
        return [
            data
            for (data,) in self._catalogue.db.execute(select, (json.dumps(self._serials[rows].tolist()),))
        ]


class Snapshot:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        photos = np.fromiter(
            catalogue.db.execute("SELECT id, width, height, taken FROM visible ORDER BY id"), _PHOTO
        )
        self.ids, self.widths, self.heights, self.taken = (
            photos[field].copy() for field in _PHOTO.fields or ()
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def db(self) -> sqlite3.Connection:
        return self._catalogue.db

    @cached_property
    def quick(self) -> Codes:
        return Codes(self._catalogue, QUICK, self.ids)

    @cached_property
    def detail(self) -> Codes:
        return Codes(self._catalogue, DETAIL, self.ids)

    @cached_property
    def aspects(self) -> np.ndarray:
        return self.widths / self.heights

    def embeddings(self, rows: np.ndarray) -> np.ndarray:
        return AttributeEncoder.shipped().unpacked(self.quick.fine("embedding", rows))

    def size(self, row: int) -> tuple[int, int]:
        return int(self.widths[row]), int(self.heights[row])

    def rows_of(self, ids: np.ndarray) -> np.ndarray:
        return positions(self.ids, ids)

    def thumbnail(self, row: int) -> bytes:
        return self.db.execute(
            "SELECT jpeg FROM thumbnails WHERE photo = ?", (int(self.ids[row]),)
        ).fetchone()[0]


class LibraryIndex:
    """Hands out the newest snapshot, and keeps it for as long as the library doesn't change."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._lock = threading.Lock()
        self._checked: tuple[object, ...] = ()
        self._snapshots: dict[tuple[object, ...], Snapshot] = {}

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """Within the block, this thread sees the catalogue as it was at the start, whoever writes."""
        catalogue = self._catalogue
        with catalogue.guarded():
            self._repair_once()
            db = catalogue.db
            db.execute("BEGIN")
            try:
                state = catalogue.folder, catalogue.library_id, catalogue.revision()
                with self._lock:
                    if state not in self._snapshots:
                        self._snapshots = {state: Snapshot(catalogue)}
                    snapshot = self._snapshots[state]
                yield snapshot
            finally:
                db.rollback()

    def _repair_once(self) -> None:
        """What lost files held can be searched from the catalogue, but much of it would not fit in memory."""
        catalogue = self._catalogue
        if self._checked != (place := (catalogue.folder, catalogue.library_id)):
            self._checked = place
            for kind in (QUICK, DETAIL):
                if (
                    sum(map(len, gaps(sound_files(catalogue, kind), kind.serials(catalogue.db))))
                    > _MOST_UNFILED
                ):
                    update_segments(catalogue)
