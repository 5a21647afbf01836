"""A copy of what the user made. All else in the catalogue can be had again from the photos."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

BACKUP = "backup.sqlite"

_USER_DATA = {
    "folders": "path",
    "excluded": "path",
    "saved_searches": "name, query",
    "concept_marks": "concept, digest, size, is_right, embedding",
    "concept_classifiers": "concept, weights",
    "kept_pairs": "first, second",
}

TRIGGERS = "".join(
    f"CREATE TRIGGER {table}_{event.split()[0].lower()} AFTER {event} ON {table} "
    "BEGIN UPDATE state SET backup_due = 1; END;"
    for table, columns in _USER_DATA.items()
    for event in ("INSERT", "DELETE", f"UPDATE OF {columns}")
)


def back_up_if_due(db: sqlite3.Connection, folder: Path) -> None:
    """Called within a write transaction, which keeps two processes from doing it at once."""
    is_due = db.execute("UPDATE state SET backup_due = 0 WHERE backup_due").rowcount
    if not is_due and (folder / BACKUP).exists():
        return
    draft = folder / f"{BACKUP}.new"
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    with closing(sqlite3.connect(draft)) as backup, backup:
        backup.execute("PRAGMA journal_mode = OFF")
        backup.execute("BEGIN")
        for table, columns in _USER_DATA.items():
            backup.execute(f"CREATE TABLE {table} ({columns})")
            _copy(table, db, backup)
    os.replace(draft, folder / BACKUP)


def restore(db: sqlite3.Connection, folder: Path) -> None:
    if not (folder / BACKUP).exists():
        return
    with closing(sqlite3.connect(folder / BACKUP)) as backup:
        for table in _USER_DATA:
            with suppress(sqlite3.DatabaseError):  # The backup may be damaged too; take what is left.
                _copy(table, backup, db)


def _copy(table: str, source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    columns = _USER_DATA[table]
    marks = ", ".join("?" for _ in columns.split(","))
    rows = source.execute(f"SELECT {columns} FROM {table}")
    target.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)
