"""Every item's size, date and code serials as arrays by id. column_cache.sql says how they are kept."""

import sqlite3
from typing import NamedTuple

import numpy as np

from core.analysers.declaration import Analyser
from core.analysers.registry import INDEXED
from core.storage.catalogue import Catalogue
from core.storage.code_tables import is_usable, table_of

MOST_CHANGES = 2000  # A reader takes a few milliseconds to apply so many.


def _serials_column(analyser: Analyser) -> str:
    return " ".join((analyser.name, *analyser.usable_versions))


# By name: each column's type, and the SQL for its value.
_COLUMNS = {
    "widths": ("<i4", "width * (missing_since IS NULL)"),
    "heights": ("<i4", "height"),
    "taken": ("<i8", "unixepoch(taken)"),
    **{
        _serials_column(analyser): (
            "<u4",
            f"(SELECT serial FROM {table_of(analyser)} INDEXED BY {table_of(analyser)}_by_frame"
            f" WHERE frame = listed AND {is_usable(analyser)})",
        )
        for analyser in INDEXED
    },
}
_ROW = np.dtype([("id", np.int64), *((name, kind) for name, (kind, _) in _COLUMNS.items())])
_SELECT = f"""
    SELECT listed, {", ".join(f"coalesce({value}, 0)" for _, value in _COLUMNS.values())} FROM {{}}
    LEFT JOIN items ON items.id = listed LEFT JOIN files ON files.item = listed"""
_CHANGED = _SELECT.format("(SELECT item AS listed FROM changed_items)")
_EVERY = _SELECT.format("(SELECT id AS listed FROM items)")


class Columns(NamedTuple):
    by_name: dict[str, np.ndarray]  # A width is 0 for an item that is not visible. "taken" is in seconds.

    def serials(self, analyser: Analyser) -> np.ndarray:
        """Of each item's first frame, also while its file is missing. 0 for one without these codes."""
        return self.by_name[_serials_column(analyser)]


class ColumnReader:
    """Keeps the stored arrays between reads. Read within a transaction."""

    def __init__(self) -> None:
        self._stamps: list[tuple[int, str]] = []
        self._stored: dict[str, np.ndarray] = {}
        self.rows_read = 0

    def read(self, db: sqlite3.Connection) -> Columns:
        stamps = db.execute("SELECT stamp, name FROM column_cache").fetchall()
        is_cached = {name for _, name in stamps} == _COLUMNS.keys()
        if stamps != self._stamps or not self._stored:
            blobs = dict(db.execute("SELECT name, data FROM column_cache")) if is_cached else {}
            self._stamps = stamps
            self._stored = {name: np.frombuffer(blobs.get(name, b""), _ROW[name]) for name in _COLUMNS}
        rows = np.fromiter(db.execute(_CHANGED if is_cached else _EVERY), _ROW)
        self.rows_read = len(rows)
        if not len(rows):
            return Columns(self._stored)
        more = max(0, rows["id"].max() + 1 - len(self._stored["widths"]))
        columns = {name: np.pad(column, (0, more)) for name, column in self._stored.items()}
        for name, column in columns.items():
            column[rows["id"]] = rows[name]
        return Columns(columns)


def refreshed_columns(catalogue: Catalogue, wipe: bool) -> Columns:
    """Today's columns. They are stored anew if readers have much to apply, or to wipe deleted items."""
    reader = ColumnReader()
    with catalogue.transaction() as db:
        columns = reader.read(db)
        if wipe or reader.rows_read > MOST_CHANGES:
            db.execute("DELETE FROM column_cache")
            db.execute("DELETE FROM changed_items")
            db.executemany(
                "INSERT INTO column_cache (name, data) VALUES (?, ?)",
                ((name, column.data) for name, column in columns.by_name.items()),
            )
    return columns
