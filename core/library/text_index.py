"""Stores the terms of each photo's text.

A stored weight depends on that photo alone (log term frequency, L2-normalised, as in Douze et al.). Rarity
is applied to the query, so adding photos never rewrites another photo's rows.
"""

import json
import math
import os
import sqlite3
from collections import Counter

from core.encoding.text import photo_terms

UNIT_WEIGHT = 127  # A posting has one byte of UTF-8 for it.
MOST_TERMS = 500
_FOLDER_WEIGHT = 0.6  # A folder's name says less of one photo than that photo's own text does.


def index_text(db: sqlite3.Connection, photo_id: int) -> None:
    """Writes a photo's terms anew from its row. A photo that has not been read yet has none."""
    db.execute("DELETE FROM terms WHERE photo = ?", (photo_id,))
    row = db.execute(
        """SELECT path, (SELECT path FROM folders WHERE id = folder), title, caption, keywords, place
           FROM photos WHERE id = ? AND width IS NOT NULL""",
        (photo_id,),
    ).fetchone()
    if row is not None:
        path, root, title, caption, keywords, place = row
        *folders, name = _names(path, len(os.path.dirname(root))).split("/")
        weights = _weights([name, title, place, *json.loads(keywords), caption], folders)
        packed = json.dumps(weights, ensure_ascii=False, separators=(",", ":"))
        db.execute("INSERT INTO terms VALUES (?, ?)", (photo_id, packed))


def terms_of(db: sqlite3.Connection, photo_id: int) -> dict[str, int]:
    return dict(db.execute("SELECT key, value FROM terms, json_each(weights) WHERE photo = ?", (photo_id,)))


def named_directories(db: sqlite3.Connection) -> list[tuple[int, str]]:
    """Each directory's id, and the names from the library folder's own down to it, joined by slashes."""
    above = {root: len(os.path.dirname(path)) for root, path in db.execute("SELECT id, path FROM folders")}
    rows = db.execute("SELECT id, folder, path FROM directories")
    return [(directory, _names(path, above[root])) for directory, root, path in rows if root in above]


def _names(path: bytes, start: int) -> str:
    return os.fsdecode(path[start:]).replace(os.sep, "/").strip("/")


def _weights(own: list[str], folders: list[str]) -> dict[str, int]:
    weights = {term: _FOLDER_WEIGHT for name in folders for term in photo_terms(name)}
    counts = Counter(term for field in own for term in photo_terms(field))
    weights |= {term: 1 + math.log(count) for term, count in counts.items()}
    kept = list(weights.items())[:MOST_TERMS]
    norm = math.hypot(*(weight for _, weight in kept))
    return {term: max(1, round(UNIT_WEIGHT * weight / norm)) for term, weight in kept}
