"""The migrations of a catalogue that Lookalike 0.1 wrote."""

import json
import sqlite3
from functools import lru_cache


def split_photos(db: sqlite3.Connection) -> None:
    """A row of photos becomes a file and, if it has been read, an item and a frame. All keep its id.

    Its companions stay listed until the next run has checked them, and until then none is trashed.
    """
    for statement in (
        "DROP TABLE IF EXISTS tally",
        "DROP TABLE IF EXISTS roster",
        "DROP TABLE IF EXISTS roster_changes",
        "CREATE TABLE items AS SELECT * FROM photos WHERE width IS NOT NULL",
        "CREATE TABLE files AS SELECT *, iif(width IS NULL, NULL, id) AS item,"
        " companions AS candidates, 0 AS analysed FROM photos",
        *(
            f"INSERT INTO sqlite_sequence SELECT '{table}', seq FROM sqlite_sequence WHERE name = 'photos'"
            for table in ("items", "files")
        ),
        # Renaming it, unlike making a new table, takes the large tables' references along.
        "ALTER TABLE photos RENAME TO frames",
        "ALTER TABLE frames ADD COLUMN item",
        "DELETE FROM frames WHERE width IS NULL",
        "UPDATE frames SET item = id",
        "ALTER TABLE thumbnails RENAME COLUMN photo TO frame",
        "ALTER TABLE terms RENAME COLUMN photo TO item",
        "UPDATE directories SET fingerprint = NULL",
    ):
        db.execute(statement)


def name_analysers(db: sqlite3.Connection) -> None:
    """The two passes become analysers. Metadata is due for every file, since its reader has improved."""
    db.execute("CREATE TABLE analysers (name, version, bit)")
    db.execute("INSERT INTO analysers VALUES ('text', '1', 1), ('thumbnail', '1', 2)")
    db.execute("UPDATE files SET analysed = 3 WHERE item IS NOT NULL")
    for old, new, version, bit in (
        ("quick", "embedding", "ed9bd16f", 4),
        ("detail", "keypoints", "950eec1a", 8),
    ):
        db.execute(f"ALTER TABLE {old}_codes RENAME TO {new}_codes")
        db.execute(f"ALTER TABLE {new}_codes RENAME COLUMN photo TO frame")
        db.execute("INSERT INTO analysers VALUES (?, ?, ?)", (new, version, bit))
        db.execute(f"UPDATE files SET analysed = analysed | ? WHERE {old}_version = ?", (bit, version))


def describe_places_and_dates(db: sqlite3.Connection) -> None:
    """Derives what it can from the stored columns, since the files of offline photos can't be read again."""
    from core.media.metadata.places import describe_place  # Slow to import.

    described = lru_cache(4096)(describe_place)
    db.create_function("place_of", 2, lambda *position: described(*position)[0])
    db.create_function("keys_of", 2, lambda *position: json.dumps(described(*position)[1]))
    db.execute("ALTER TABLE items ADD COLUMN place_keys DEFAULT '[]'")
    db.execute(
        "UPDATE items SET place = place_of(latitude, longitude), place_keys = keys_of(latitude, longitude)"
        " WHERE latitude IS NOT NULL"
    )
    db.execute("ALTER TABLE items ADD COLUMN taken_source DEFAULT 'camera'")
    db.execute(
        "UPDATE items SET taken_source = 'modified' WHERE camera = ''"
        " AND taken = strftime('%Y-%m-%dT%H:%M:%S', mtime_ns / 1000000000, 'unixepoch', 'localtime')"
    )


# Index files are named after their analyser. One that keeps its old name is made again from the catalogue.
INDEX_FILE_PREFIXES = {"quick-": "embedding-", "detail-": "keypoints-"}
