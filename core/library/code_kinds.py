"""The two kinds of codes, and what an index file keeps of each."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.encoding import records
from core.encoding.version import DETAIL_VERSION, QUICK_VERSION
from core.index import postings
from core.library.segment_file import Segment


def _patch_postings(data: bytes, photo: int) -> np.ndarray:
    record = np.frombuffer(data, records.QUICK)[0]
    return postings.pack(record["patch_cells"], photo, *records.short_patch_codes(record["patches"]))


def _keypoint_postings(data: bytes, photo: int) -> np.ndarray:
    cells, geometry, codes = records.stored_keypoints(data)
    return postings.pack(cells, photo, geometry, codes.view("<u8"))


@dataclass(frozen=True)
class Kind:
    name: str
    version: str
    record: np.dtype
    scanned: tuple[str, ...]  # The fields of the record that searches read for every photo.
    postings_of: Callable[[bytes, int], np.ndarray]
    posting_words: int

    @property
    def table(self) -> str:
        return f"{self.name}_codes"

    @property
    def scan_record(self) -> np.dtype:
        return np.dtype([("serial", "<i8"), *((field, self.record[field]) for field in self.scanned)])

    def serials(self, db: sqlite3.Connection) -> np.ndarray:
        rows = db.execute(f"SELECT serial FROM {self.table} WHERE version = ?", (self.version,))
        return np.sort(np.fromiter((serial for (serial,) in rows), np.int64))

    def build(self, db: sqlite3.Connection, first: int, last: int) -> Segment:
        """A segment of the catalogue's codes with these serials."""
        select = f"SELECT serial, data FROM {self.table} WHERE serial BETWEEN ? AND ? AND +version = ?"
        rows = db.execute(f"{select} ORDER BY serial", (first, last, self.version)).fetchall()
        stored = np.frombuffer(b"".join(data[: self.record.itemsize] for _, data in rows), self.record)
        photos = np.empty(len(rows), self.scan_record)
        photos["serial"] = [serial for serial, _ in rows]
        for field in self.scanned:
            photos[field] = stored[field]
        parts = [self.postings_of(data, number) for number, (_, data) in enumerate(rows)]
        return Segment(photos, postings.in_order([np.empty((0, self.posting_words), np.uint64), *parts]))


QUICK = Kind(
    "quick", QUICK_VERSION, records.QUICK, ("plain", "subject", "strongest", "level"), _patch_postings, 2
)
DETAIL = Kind("detail", DETAIL_VERSION, records.DETAIL, ("fisher", "look"), _keypoint_postings, 2)
