"""Arranges a range of an analyser's stored codes for search."""

import sqlite3
from collections.abc import Iterable

import numpy as np

from core.analysers.code_index import CodeIndex
from core.analysers.declaration import Analyser
from core.storage.code_tables import is_usable, table_of
from core.storage.segment_file import Segment
from core.vectors import postings
from core.vectors.interleaving import interleaved


def index_of(analyser: Analyser) -> CodeIndex:
    assert analyser.index, analyser.name
    return analyser.index()


def records_in(index: CodeIndex, codes: Iterable[bytes]) -> np.ndarray:
    """The record that each frame's codes start with."""
    return np.frombuffer(b"".join(data[: index.record.itemsize] for data in codes), index.record)


def build_segment(db: sqlite3.Connection, analyser: Analyser, first: int, last: int) -> Segment:
    """Of the codes with these serials."""
    index = index_of(analyser)
    rows = db.execute(
        f"SELECT serial, data FROM {table_of(analyser)}"
        f" WHERE serial BETWEEN ? AND ? AND {is_usable(analyser)} ORDER BY serial",
        (first, last),
    ).fetchall()
    stored = records_in(index, (data for _, data in rows))
    photos = np.empty(len(rows), index.entry)
    photos["serial"] = [serial for serial, _ in rows]
    for field in index.columns:
        photos[field] = stored[field]
    short_codes = {name: interleaved(codes) for name, codes in index.short_codes_of(stored).items()}
    rescoring = stored[index.rescoring_field] if index.rescoring_field else np.empty((len(rows), 0), np.uint8)
    table = postings.in_order([index.postings_of(data, number) for number, (_, data) in enumerate(rows)])
    return Segment(photos, short_codes, rescoring, table, index.cells)
