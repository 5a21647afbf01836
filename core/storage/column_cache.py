"""Every photo's size, date and serials as arrays by id. roster.sql says how they are kept."""

import sqlite3
from typing import NamedTuple

import numpy as np

from core.analysers.version import DETAIL_VERSION, QUICK_VERSION
from core.storage.catalogue import Catalogue

MOST_CHANGES = 2000  # A reader takes a few milliseconds to apply so many.

_VERSIONS = f"{QUICK_VERSION} {DETAIL_VERSION}"
_FIELDS = {"widths": "<i4", "heights": "<i4", "taken": "<i8", "quick": "<u4", "detail": "<u4"}
_ROW = np.dtype([("id", np.int64), *_FIELDS.items()])
_SELECT = """
    SELECT listed, coalesce(width * (missing_since IS NULL), 0), coalesce(height, 0),
        coalesce(CAST(strftime('%s', taken) AS INTEGER), 0),
        coalesce((SELECT serial FROM quick_codes WHERE photo = listed AND quick_version = ?), 0),
        coalesce((SELECT serial FROM detail_codes WHERE photo = listed AND detail_version = ?), 0)
    FROM """
_CHANGED = "(SELECT photo AS listed FROM roster_changes) LEFT JOIN photos ON id = listed"
_EVERY = "(SELECT id AS listed, * FROM photos WHERE width IS NOT NULL)"


class Roster(NamedTuple):
    widths: np.ndarray  # 0 for a photo that is not visible.
    heights: np.ndarray
    taken: np.ndarray  # Seconds.
    quick: np.ndarray  # The serials of its codes, or 0.
    detail: np.ndarray

    def serials(self, kind: str) -> np.ndarray:
        """In order, with those of photos that are missing for now."""
        by_id = getattr(self, kind)
        return np.sort(by_id[by_id > 0])


class RosterReader:
    """Keeps the stored arrays between reads. Read within a transaction."""

    def __init__(self) -> None:
        self._stamp: int | None = None
        self._stored = [np.empty(0, kind) for kind in _FIELDS.values()]
        self.rows_read = 0

    def read(self, db: sqlite3.Connection) -> Roster:
        (stamp,) = db.execute("SELECT max(stamp) FROM roster WHERE versions = ?", (_VERSIONS,)).fetchone()
        if stamp != self._stamp:
            blobs = db.execute(f"SELECT {', '.join(_FIELDS)} FROM roster WHERE stamp = ?", (stamp,))
            stored = zip(blobs.fetchone() or [b""] * len(_FIELDS), _FIELDS.values(), strict=True)
            self._stamp, self._stored = stamp, [np.frombuffer(blob, kind) for blob, kind in stored]
        select = _SELECT + (_CHANGED if stamp else _EVERY)
        rows = np.fromiter(db.execute(select, (QUICK_VERSION, DETAIL_VERSION)), _ROW)
        self.rows_read = len(rows)
        if not len(rows):
            return Roster(*self._stored)
        more = max(0, rows["id"].max() + 1 - len(self._stored[0]))
        roster = Roster(*(np.pad(column, (0, more)) for column in self._stored))
        for field, column in zip(_FIELDS, roster, strict=True):
            column[rows["id"]] = rows[field]
        return roster


def kept_roster(catalogue: Catalogue, wipe: bool) -> Roster:
    """Today's roster, stored anew if readers have much to apply, or to wipe deleted photos from it."""
    reader = RosterReader()
    with catalogue.transaction() as db:
        roster = reader.read(db)
        if wipe or reader.rows_read > MOST_CHANGES:
            db.execute("DELETE FROM roster")
            db.execute("DELETE FROM roster_changes")
            db.execute(
                f"INSERT INTO roster (versions, {', '.join(_FIELDS)}) VALUES (?{', ?' * len(_FIELDS)})",
                (_VERSIONS, *(column.data for column in roster)),
            )
    return roster
