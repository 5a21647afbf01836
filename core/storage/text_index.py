"""Each item's text, and the terms that are stored for it."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping

from core.analysers.text import StoredText


def texts_of_files(db: sqlite3.Connection, files: Iterable[int]) -> Iterator[tuple[int, StoredText]]:
    """The item and the text of those files that have been read."""
    rows = db.execute(
        """SELECT item, files.path, folders.path, title, place, keywords, caption, notes
           FROM files JOIN items ON items.id = item JOIN folders ON folders.id = folder
           WHERE files.id IN (SELECT value FROM json_each(?))""",
        (json.dumps(list(files)),),
    )
    for item, path, root, title, place, keywords, caption, notes in rows.fetchall():
        *folders, name = _names(path, len(os.path.dirname(root))).split("/")
        yield (
            item,
            StoredText(name, folders, [title, place, *json.loads(keywords), caption, *json.loads(notes)]),
        )


def store_terms(db: sqlite3.Connection, weights: Mapping[int, Mapping[str, int]]) -> None:
    """Replaces the terms of these items."""
    packed = (json.dumps(weights, ensure_ascii=False),)
    db.execute("DELETE FROM terms WHERE item IN (SELECT CAST(key AS INTEGER) FROM json_each(?))", packed)
    db.execute("INSERT INTO terms SELECT CAST(key AS INTEGER), value FROM json_each(?)", packed)


def terms_of(db: sqlite3.Connection, item: int) -> dict[str, int]:
    return dict(db.execute("SELECT key, value FROM terms, json_each(weights) WHERE item = ?", (item,)))


def own_texts(db: sqlite3.Connection, items: list[int]) -> Iterator[list[str]]:
    """For each of these visible items, its own texts: caption, title, file name and notes."""
    rows = db.execute(
        """SELECT files.path, title, caption, notes FROM json_each(?) AS wanted
           CROSS JOIN items ON items.id = wanted.value CROSS JOIN files ON item = items.id""",
        (json.dumps(items),),
    )
    for path, title, caption, notes in rows:
        yield [caption, title, os.fsdecode(os.path.basename(path)), *json.loads(notes)]


def named_directories(db: sqlite3.Connection) -> list[tuple[int, str]]:
    """Each directory's id, and the names from the library folder's own down to it, joined by slashes."""
    above = {root: len(os.path.dirname(path)) for root, path in db.execute("SELECT id, path FROM folders")}
    rows = db.execute("SELECT id, folder, path FROM directories")
    return [(directory, _names(path, above[root])) for directory, root, path in rows if root in above]


def _names(path: bytes, start: int) -> str:
    return os.fsdecode(path[start:]).replace(os.sep, "/").strip("/")
