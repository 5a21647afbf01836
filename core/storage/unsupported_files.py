"""The names of pictures in formats that Lookalike does not read."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from core.storage.paths import loaded


def replace(db: sqlite3.Connection, directory: int, names: Iterable[str]) -> None:
    db.execute("DELETE FROM unsupported_files WHERE directory = ?", (directory,))
    db.executemany(
        "INSERT INTO unsupported_files (directory, name) VALUES (?, ?)",
        ((directory, os.fsencode(name)) for name in names),
    )


def count(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(*) FROM unsupported_files").fetchall()[0][0]


def paths(db: sqlite3.Connection, limit: int | None) -> list[Path]:
    """By directory, then by name."""
    rows = db.execute(
        """SELECT path, name FROM directories JOIN unsupported_files ON directory = id
           ORDER BY path, name LIMIT coalesce(?, -1)""",
        (limit,),
    )
    return [loaded(directory) / os.fsdecode(name) for directory, name in rows]
