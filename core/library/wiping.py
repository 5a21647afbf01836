"""Leaves nothing of deleted photos in the library's files."""

import sqlite3

from core.errors import LookalikeError
from core.library.catalogue import SET_ASIDE, Catalogue

_TABLES_OF_TEXT = ("folders", "excluded", "directories", "photos", "terms", "postings", "labels")


def wipe_codes(catalogue: Catalogue) -> None:
    from core.library.segments import purge_segments  # Loads NumPy and faiss.

    purge_segments(catalogue)
    (catalogue.folder / SET_ASIDE).unlink(missing_ok=True)
    catalogue.shrink(wait_seconds=5)


def wipe(catalogue: Catalogue) -> None:
    """SQLite zeroes a deleted row, but not the copies that it left behind when it moved between pages.

    VACUUM would, but it copies every thumbnail twice, once to outside the library.
    """
    for table in _TABLES_OF_TEXT:
        catalogue.refresh()
        catalogue.db.execute("PRAGMA foreign_keys = OFF")
        try:
            with catalogue.transaction() as db:
                # They are on again if the library has just moved, and the deletion would cascade.
                if db.execute("PRAGMA foreign_keys").fetchone()[0]:
                    raise LookalikeError(
                        f"The library in {catalogue.folder} changed while it was being wiped."
                    )
                _write_anew(db, table)
        finally:
            catalogue.db.execute("PRAGMA foreign_keys = ON")
    wipe_codes(catalogue)


def _write_anew(db: sqlite3.Connection, table: str) -> None:
    columns = ", ".join(name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,)))
    attached = db.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE tbl_name = ? AND type != 'table' AND sql NOT NULL",
        (table,),
    ).fetchall()
    for kind, name, _ in attached:
        db.execute(f"DROP {kind} {name}")
    db.execute(f"CREATE TABLE spare AS SELECT {columns} FROM {table}")
    db.execute(f"DELETE FROM {table}")
    db.execute(f"INSERT INTO {table} ({columns}) SELECT * FROM spare")
    db.execute("DROP TABLE spare")
    for _, _, sql in attached:
        db.execute(sql)
