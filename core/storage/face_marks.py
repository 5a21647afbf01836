"""What the user has said about faces and people, and how to take it back."""

import json
import os
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from core.storage.faces import NEW, NONE, Certainty

# Each mark with the faces that it is about: one in each copy of its photo.
MARKS_ON_FACES = """face_marks AS marks CROSS JOIN files USING (size, digest)
    CROSS JOIN faces ON faces.item = files.item AND faces.box = marks.box"""
_CHOSEN = "json_each(:faces) CROSS JOIN faces ON faces.id = value CROSS JOIN files USING (item)"


class Mark(NamedTuple):
    box: bytes
    signature: bytes
    version: str
    person: str  # The key.
    verdict: int  # 0 if the face is not that person, and otherwise its certainty.


def signature_of(embedding: bytes) -> bytes:
    import numpy as np

    return np.packbits(np.frombuffer(embedding, np.int8) > 0).tobytes()


def of_photo(db: sqlite3.Connection, digest: bytes) -> list[Mark]:
    select = f"SELECT {', '.join(Mark._fields)} FROM face_marks WHERE digest = ?"
    return [Mark(*row) for row in db.execute(select, (digest,))]


def move(db: sqlite3.Connection, digest: bytes, old: Mark, new: Mark) -> None:
    db.execute(
        "UPDATE OR REPLACE face_marks SET (box, signature, version) = (?, ?, ?)"
        " WHERE (digest, box, person) = (?, ?, ?)",
        (new.box, new.signature, new.version, digest, old.box, old.person),
    )


def names(db: sqlite3.Connection) -> dict[str, str]:
    """By key."""
    return dict(db.execute("SELECT key, name FROM known_people WHERE name != ''"))


def region_names(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, person FROM region_names"))


def add_region_name(db: sqlite3.Connection, name: str, key: str) -> None:
    db.execute("INSERT OR REPLACE INTO region_names VALUES (?, ?)", (name, key))


def add_known(db: sqlite3.Connection, name: str = "") -> str:
    key = os.urandom(8).hex()
    db.execute("INSERT INTO known_people VALUES (?, ?, 0)", (key, name))
    return key


def id_of(db: sqlite3.Connection, key: str) -> int:
    """A person who came from the backup gets an id now."""
    if found := db.execute("SELECT id FROM people WHERE key = ?", (key,)).fetchone():
        return found[0]
    [(person,)] = db.execute(
        "UPDATE state SET last_face_group = last_face_group + 1 RETURNING last_face_group"
    )
    db.execute("INSERT INTO people VALUES (?, ?)", (person, key))
    db.execute("INSERT OR IGNORE INTO known_people VALUES (?, '', 0)", (key,))
    return person


def key_of(db: sqlite3.Connection, person: int) -> str | None:
    return db.execute("SELECT max(key) FROM people WHERE id = ?", (person,)).fetchone()[0]


def make_known(db: sqlite3.Connection, person: int) -> str:
    """Marks the faces that the person has now as theirs, which is what outlasts a new grouping."""
    if not (key := key_of(db, person)):
        db.execute("UPDATE people SET key = ? WHERE id = ?", (key := add_known(db), person))
    unmarked = db.execute("SELECT id FROM faces WHERE person = ? AND NOT certainty", (person,))
    _add_marks(db, [face for (face,) in unmarked], key, Certainty.GROUP)
    return key


def set_name(db: sqlite3.Connection, key: str, name: str) -> None:
    db.execute("UPDATE known_people SET name = ? WHERE key = ?", (name, key))


def set_hidden(db: sqlite3.Connection, key: str, hidden: bool) -> None:
    db.execute("UPDATE known_people SET hidden = ? WHERE key = ?", (hidden, key))


def confirm(db: sqlite3.Connection, faces: Iterable[int], key: str) -> None:
    faces = list(faces)
    db.execute(
        f"DELETE FROM face_marks WHERE verdict AND (digest, box) IN (SELECT digest, box FROM {_CHOSEN})",
        {"faces": json.dumps(faces)},
    )
    _add_marks(db, faces, key, Certainty.FACE)


def reject(db: sqlite3.Connection, faces: Iterable[int], key: str) -> None:
    _add_marks(db, faces, key, 0)


def _add_marks(db: sqlite3.Connection, faces: Iterable[int], key: str, verdict: int) -> None:
    select = f"SELECT digest, box, files.size, version, embedding FROM {_CHOSEN}"
    rows = db.execute(select, {"faces": json.dumps(list(faces))}).fetchall()
    db.executemany(
        "INSERT OR REPLACE INTO face_marks (digest, box, size, version, signature, person, verdict)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((*row, signature_of(embedding), key, verdict) for *row, embedding in rows),
    )


def merge(db: sqlite3.Connection, person: int, into: int) -> None:
    """Their looks stay as they are."""
    values = {"old": make_known(db, person), "new": make_known(db, into), "person": person, "into": into}
    for statement in (
        "UPDATE OR REPLACE face_marks SET person = :new WHERE person = :old AND verdict",
        "UPDATE OR IGNORE face_marks SET person = :new WHERE person = :old",
        "DELETE FROM face_marks WHERE person = :old",
        "UPDATE region_names SET person = :new WHERE person = :old",
        "UPDATE faces SET person = :into WHERE person = :person",
        "DELETE FROM people WHERE id = :person",
        "DELETE FROM known_people WHERE key = :old",
    ):
        db.execute(statement, values)


# The rows that a correction can change, by table.
Rows = dict[str, set[tuple]]
_UNDONE = {
    "known_people": "key, name, hidden",
    "region_names": "name, person",
    "face_marks": "digest, box, person, size, verdict, signature, version",
    "people": "id, key",
    "faces": "id, look, person, certainty",
}


def rows(db: sqlite3.Connection) -> Rows:
    return {table: set(db.execute(f"SELECT {columns} FROM {table}")) for table, columns in _UNDONE.items()}


def difference(first: Rows, second: Rows) -> Rows:
    return {table: first[table] - second[table] for table in first}


def take_back(db: sqlite3.Connection, removed: Rows, added: Rows, last_face: int) -> None:
    """`last_face` is the highest id that there was. No mark comes back of a photo that has left since."""
    for table, columns in _UNDONE.items():
        marks = ", ".join("?" * len(columns.split(",")))
        if table == "faces":
            db.executemany(f"UPDATE faces SET ({columns}) = ({marks}) WHERE id = ?1", removed[table])
            continue
        db.executemany(f"DELETE FROM {table} WHERE ({columns}) IS ({marks})", added[table])
        known = "(SELECT 1 FROM files WHERE (size, digest) = (?4, ?1) AND item NOT NULL)"
        insert = f"INSERT OR REPLACE INTO {table} ({columns}) SELECT {marks}"
        db.executemany(insert + (f" WHERE {known}" if table == "face_marks" else ""), removed[table])
    db.execute(  # These joined a look or a person that has just been taken back.
        f"""UPDATE faces SET look = {NEW}, person = {NONE}, certainty = 0
            WHERE id > ? AND NOT certainty OR person AND person NOT IN (SELECT id FROM people)""",
        (last_face,),
    )
