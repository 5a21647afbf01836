"""Leaves nothing of deleted photos in the library's files."""

import sqlite3

from core.errors import LookalikeError
from core.storage.catalogue import Catalogue

_TABLES_OF_TEXT = (
    "folders",
    "excluded",
    "directories",
    "photos",
    "terms",
    "postings",
    "labels",
    "excluded_identities",
    "gathered_copies",
)


def wipe_codes(catalogue: Catalogue) -> None:
    from core.storage.segment_writer import purge_segments  # Loads NumPy and faiss.

    purge_segments(catalogue)
    catalogue.discard_old_catalogues()  # Rows can't be deleted reliably from a damaged file.
    catalogue.shrink(wait_seconds=5)


def wipe(catalogue: Catalogue) -> None:
    """SQLite zeroes a deleted row, but not the copies that it left behind when it moved between pages.

    VACUUM would, but it copies every thumbnail twice, once to outside the library.
    """
    with catalogue.transaction() as db:
        db.execute("DELETE FROM companion_digests")
        db.execute(
            "WITH known AS (SELECT digest FROM photos WHERE digest NOT NULL)"
            " DELETE FROM comparisons WHERE first NOT IN known OR second NOT IN known"
        )
        db.execute(
            "DELETE FROM gathered_copies"
            " WHERE digest NOT IN (SELECT digest FROM photos WHERE digest NOT NULL)"
        )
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
            catalogue.close()  # The next connection has foreign keys, and no temporary sqlite_sequence.
    wipe_codes(catalogue)


def _write_anew(db: sqlite3.Connection, table: str) -> None:
    """By way of a twin in memory, to and from which SQLite copies rows without taking them apart."""
    (definition,) = db.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    attached = db.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE tbl_name = ? AND type != 'table' AND sql NOT NULL",
        (table,),
    ).fetchall()
    for kind, name, _ in attached:
        db.execute(f"DROP {kind} {name}")
    db.execute(definition.replace(f"TABLE {table}", "TEMP TABLE spare", 1))
    db.execute(f"INSERT INTO spare SELECT * FROM {table}")
    db.execute(f"DELETE FROM {table}")
    db.execute(f"INSERT INTO {table} SELECT * FROM spare")
    db.execute("DROP TABLE spare")
    for _, _, sql in attached:
        db.execute(sql)
