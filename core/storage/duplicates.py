"""What is stored about copies: verdicts, digests of companions, kept pairs and gathered copies."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple


class GatheredCopy(NamedTuple):
    """A row of gathered_copies."""

    digest: bytes
    path: bytes
    inode: str
    ctime_ns: int
    source: bytes


def contents(db: sqlite3.Connection) -> Iterable[tuple[int, bytes, str | None, str]]:
    """Each visible item's id, digest, shot and format, by id. Only a camera's own file names its shot."""
    shot = "CASE WHEN from_camera THEN taken || camera END"
    return db.execute(f"SELECT id, digest, {shot}, format FROM visible ORDER BY id")


def verdict(db: sqlite3.Connection, first: bytes, second: bytes, version: int) -> Any:
    """None if these digests have not been compared by this version."""
    row = db.execute(
        "SELECT verdict FROM comparisons WHERE first = ? AND second = ? AND version = ?",
        (first, second, version),
    ).fetchone()
    return json.loads(row[0]) if row else None


def store_verdict(db: sqlite3.Connection, first: bytes, second: bytes, version: int, found: object) -> None:
    insert = "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?)"
    db.execute(insert, (first, second, version, json.dumps(found)))


def companion_digest(db: sqlite3.Connection, state: bytes) -> bytes | None:
    return db.execute("SELECT max(digest) FROM companion_digests WHERE state = ?", (state,)).fetchone()[0]


def store_companion_digest(db: sqlite3.Connection, state: bytes, digest: bytes) -> None:
    db.execute("INSERT OR REPLACE INTO companion_digests VALUES (?, ?)", (state, digest))


def companion_states(db: sqlite3.Connection) -> set[bytes]:
    return {state for (state,) in db.execute("SELECT state FROM companion_digests")}


def delete_companion_digests(db: sqlite3.Connection, states: Iterable[bytes]) -> None:
    db.executemany("DELETE FROM companion_digests WHERE state = ?", ((state,) for state in states))


def kept_pairs(db: sqlite3.Connection) -> set[tuple[bytes, bytes]]:
    return set(db.execute("SELECT first, second FROM kept_pairs"))


def keep_pairs(db: sqlite3.Connection, pairs: Iterable[tuple[bytes, bytes]]) -> None:
    db.executemany("INSERT OR IGNORE INTO kept_pairs VALUES (?, ?)", pairs)


def forget_kept_pairs(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM kept_pairs")


def gathered_with(db: sqlite3.Connection, digest: bytes) -> list[GatheredCopy]:
    return list(
        map(GatheredCopy._make, db.execute("SELECT * FROM gathered_copies WHERE digest = ?", (digest,)))
    )


def store_gathered(db: sqlite3.Connection, copies: Iterable[GatheredCopy]) -> None:
    db.executemany("INSERT OR REPLACE INTO gathered_copies VALUES (?, ?, ?, ?, ?)", copies)


def forget_deleted_files(db: sqlite3.Connection) -> None:
    known = "WITH known AS (SELECT digest FROM files WHERE digest IS NOT NULL)"
    db.execute("DELETE FROM companion_digests")
    db.execute(f"{known} DELETE FROM comparisons WHERE first NOT IN known OR second NOT IN known")
    db.execute(f"{known} DELETE FROM gathered_copies WHERE digest NOT IN known")
