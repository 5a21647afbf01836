"""The migrations of a catalogue that Lookalike 0.1 wrote."""

import sqlite3


def pair_files_again(db: sqlite3.Connection) -> None:
    """Files were paired by name alone, cut JPEGs went unnoticed, and Apple's sidecars lost their hemisphere.

    The next run reads those files' headers. Until then their companions stay listed, and none is trashed.
    """
    db.execute("ALTER TABLE photos ADD COLUMN candidates")
    db.execute("UPDATE photos SET candidates = companions")
    db.execute(
        "UPDATE photos SET stale_metadata = 1 WHERE width IS NOT NULL"
        " AND (format IN ('jpeg', 'heic') OR companions != '[]' OR latitude IS NOT NULL)"
    )
    db.execute("UPDATE directories SET fingerprint = NULL")
