"""The migrations of a catalogue that Lookalike 0.1 wrote."""

import sqlite3


def read_metadata_again(db: sqlite3.Connection) -> None:
    """Files were paired by name alone, and Apple's sidecars lost their hemisphere."""
    db.execute("UPDATE photos SET stale_metadata = 1 WHERE companions != '[]' AND width IS NOT NULL")
