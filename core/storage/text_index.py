"""Stores the terms of each photo's text.

A stored weight depends on that photo alone (log term frequency, L2-normalised, as in Douze et al.). Rarity
is applied to the query, so adding photos never rewrites another photo's rows.
"""

import json
import math
import os
import sqlite3
from collections import Counter

from core.analysers.text.terms import photo_terms

UNIT_WEIGHT = 127  # A posting has one byte of UTF-8 for it.
MOST_TERMS = 500
_FOLDER_WEIGHT = 0.6  # A folder's name says less of one photo than that photo's own text does.


def index_text(db: sqlite3.Connection, *photo_ids: int) -> None:
    """Writes the photos' terms anew from their rows. A photo that has not been read yet has none."""
    wanted = (json.dumps(photo_ids),)
    db.execute("DELETE FROM terms WHERE photo IN (SELECT value FROM json_each(?))", wanted)
    rows = db.execute(
        """SELECT id, path, (SELECT path FROM folders WHERE id = folder), title, caption, keywords, place
           FROM photos WHERE id IN (SELECT value FROM json_each(?)) AND width IS NOT NULL""",
        wanted,
    )
    weights = {}
    for photo, path, root, title, caption, keywords, place in rows:
        *folders, name = _names(path, len(os.path.dirname(root))).split("/")
        weights[photo] = _weights([name, title, place, *json.loads(keywords), caption], folders)
    packed = json.dumps(weights, ensure_ascii=False)
    db.execute("INSERT INTO terms SELECT CAST(key AS INTEGER), value FROM json_each(?)", (packed,))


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
