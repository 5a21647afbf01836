"""The two kinds of codes, and what an index file keeps of each."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from core.analysers import records
from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.version import DETAIL_VERSION, QUICK_VERSION
from core.storage.segment_file import Layout, Segment
from core.vectors import postings
from core.vectors.interleaving import interleaved


def _patch_postings(data: bytes, photo: int) -> np.ndarray:
    record = np.frombuffer(data, records.QUICK)[0]
    return postings.pack(record["patch_cells"], photo, *records.short_patch_codes(record["patches"]))


def _keypoint_postings(data: bytes, photo: int) -> np.ndarray:
    cells, geometry, codes = records.stored_keypoints(data)
    return postings.pack(cells, photo, geometry, codes.view("<u8"))


def _short_quick_codes(stored: np.ndarray) -> dict[str, np.ndarray]:
    encoder = AttributeEncoder.shipped()
    embeddings = encoder.unpacked(stored["embedding"])
    return {
        "plain": encoder.plain_quantiser.encode(encoder.plain_axes(embeddings)),
        "subject": encoder.quantiser.encode(encoder.vectors(embeddings)),
    }


def _short_detail_codes(stored: np.ndarray) -> dict[str, np.ndarray]:
    return {name: records.from_nibbles(stored[name]) for name in ("fisher", "look")}


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    version: str
    record: np.dtype
    layout: Layout
    postings_of: Callable[[bytes, int], np.ndarray]
    short_codes_of: Callable[[np.ndarray], dict[str, np.ndarray]]
    rescoring_codes_of: Callable[[np.ndarray], np.ndarray]

    @property
    def table(self) -> str:
        return f"{self.name}_codes"

    def records_of(self, db: sqlite3.Connection, photo_id: int) -> np.ndarray:
        """The photo's record, or none."""
        rows = db.execute(
            f"SELECT data FROM {self.table} WHERE photo = ? AND version = ?", (photo_id, self.version)
        )
        return self._records(data for (data,) in rows)

    def _records(self, stored: Iterable[bytes]) -> np.ndarray:
        return np.frombuffer(b"".join(data[: self.record.itemsize] for data in stored), self.record)

    def build(self, db: sqlite3.Connection, first: int, last: int) -> Segment:
        """A segment of the catalogue's codes with these serials."""
        select = f"SELECT serial, data FROM {self.table} WHERE serial BETWEEN ? AND ? AND +version = ?"
        rows = db.execute(f"{select} ORDER BY serial", (first, last, self.version)).fetchall()
        stored = self._records(data for _, data in rows)
        photos = np.empty(len(rows), self.layout.photo)
        for field in photos.dtype.names or ():
            photos[field] = [serial for serial, _ in rows] if field == "serial" else stored[field]
        short_codes = {name: interleaved(codes) for name, codes in self.short_codes_of(stored).items()}
        table = postings.in_order([self.postings_of(data, number) for number, (_, data) in enumerate(rows)])
        return Segment(photos, short_codes, self.rescoring_codes_of(stored), table, self.layout.cells)


_SERIAL = ("serial", "<u4")
QUICK = Kind(
    "quick",
    QUICK_VERSION,
    records.QUICK,
    Layout(
        np.dtype([_SERIAL, *((field, records.QUICK[field]) for field in ("strongest", "level"))]),
        {"plain": records.PLAIN_PARTS, "subject": records.SUBJECT_PARTS},
        cells=1 << 16,
    ),
    _patch_postings,
    _short_quick_codes,
    lambda stored: np.empty((len(stored), 0), np.uint8),
)
DETAIL = Kind(
    "detail",
    DETAIL_VERSION,
    records.DETAIL,
    Layout(
        np.dtype([_SERIAL]),
        {"fisher": records.FISHER_PARTS, "look": records.LOOK_PARTS},
        cells=1 << postings.CELL_BITS,
        rescoring_bytes=records.FINE_FISHER_BYTES,
    ),
    _keypoint_postings,
    _short_detail_codes,
    lambda stored: stored["fine_fisher"],
)
