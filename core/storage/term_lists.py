"""Reads which visible photos have a term or a label. term_lists.sql gives the layout."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

_BLOCK = 128
_BYTES = 3  # Of a posting in UTF-8: two for the photo's place in its block, and the weight.


class Postings(NamedTuple):
    """Parallel arrays, in no order."""

    ids: np.ndarray
    weights: np.ndarray


def of_term(db: sqlite3.Connection, term: str) -> Postings:
    return _read(db, "postings WHERE term = ?", term)


def labelled(db: sqlite3.Connection, kind: str, labels: Iterable[str | int]) -> np.ndarray:
    """The ids of the photos with any of these labels. One may come twice."""
    terms = json.dumps([f"{kind}:{label}" for label in labels])
    return _read(db, "json_each(?) CROSS JOIN postings ON term = value", terms).ids


def label_counts(db: sqlite3.Connection, kind: str) -> dict[Any, int]:
    return dict(db.execute("SELECT label, photos FROM labels WHERE kind = ?", (kind,)))


def sized(db: sqlite3.Connection, least: float, below: float) -> np.ndarray:
    """The ids of the items whose files have this many bytes."""
    select = "SELECT group_concat(item) FROM files WHERE item IS NOT NULL AND size >= ? AND size < ?"
    return numbers(db.execute(select, (least, below)).fetchone()[0])


def numbers(concatenated: str | None) -> np.ndarray:
    """What SQL's group_concat made of a column of whole numbers."""
    return np.fromstring(concatenated or "", np.int64, sep=",")


def _read(db: sqlite3.Connection, source: str, parameter: str) -> Postings:
    """All comes back in one row, which spares Python an object for each."""
    heads, packed = db.execute(
        f"""SELECT group_concat((block << 32) + length(CAST(photos AS BLOB))),
                CAST(group_concat(photos, '') AS BLOB) FROM {source}""",
        (parameter,),
    ).fetchone()
    blocks, lengths = np.divmod(numbers(heads), 1 << 32)
    high, low, weights = np.frombuffer(packed or b"", np.uint8).reshape(-1, _BYTES).T
    ids = np.repeat(blocks * _BLOCK, lengths // _BYTES)
    ids += (high & 1) << 6 | low & 63
    return Postings(ids, weights)
