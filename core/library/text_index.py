"""Stores the terms of each photo's text.

A stored weight depends on that photo alone (log term frequency, L2-normalised, as in Douze et al.). Rarity
is applied to the query, so adding photos never rewrites another photo's rows.
"""

import json
import math
import os
import sqlite3
from collections import Counter
from typing import NamedTuple

from core.encoding.text import photo_terms

UNIT_WEIGHT = 127  # A posting has one byte of UTF-8 for it.
MOST_TERMS = 500
_FOLDER_WEIGHT = 0.6  # A folder's name says less of one photo than that photo's own text does.

# The arguments of photo_text, for a query on `photos` or `visible`.
TEXT_COLUMNS = "path, (SELECT path FROM folders WHERE id = folder), title, caption, keywords, place"
DIRECTORIES = "directories JOIN folders AS root ON root.id = directories.folder"


class PhotoText(NamedTuple):
    own: list[str]
    folders: list[str]


def photo_text(path: bytes, root: bytes, title: str, caption: str, keywords: str, place: str) -> PhotoText:
    directory, name = os.path.split(path)
    own = [os.fsdecode(name), title, place, *json.loads(keywords), caption]
    return PhotoText(own, folder_names(directory, root))


def folder_names(directory: bytes, root: bytes) -> list[str]:
    """From the library folder's own name down."""
    below = os.fsdecode(directory[len(os.path.dirname(root)) :])
    return [name for name in below.split(os.sep) if name]


def index_text(db: sqlite3.Connection, photo_id: int) -> None:
    """Writes a photo's terms anew from its row. A photo that has not been read yet has none."""
    db.execute("DELETE FROM terms WHERE photo = ?", (photo_id,))
    row = db.execute(
        f"SELECT {TEXT_COLUMNS} FROM photos WHERE id = ? AND width IS NOT NULL", (photo_id,)
    ).fetchone()
    if row is not None:
        weights = json.dumps(_weights(photo_text(*row)), ensure_ascii=False, separators=(",", ":"))
        db.execute("INSERT INTO terms VALUES (?, ?)", (photo_id, weights))


def terms_of(db: sqlite3.Connection, photo_id: int) -> dict[str, int]:
    return dict(db.execute("SELECT key, value FROM terms, json_each(weights) WHERE photo = ?", (photo_id,)))


def _weights(text: PhotoText) -> dict[str, int]:
    weights = {term: _FOLDER_WEIGHT for name in text.folders for term in photo_terms(name)}
    counts = Counter(term for field in text.own for term in photo_terms(field))
    weights |= {term: 1 + math.log(count) for term, count in counts.items()}
    kept = list(weights.items())[:MOST_TERMS]
    norm = math.hypot(*(weight for _, weight in kept))
    return {term: max(1, round(UNIT_WEIGHT * weight / norm)) for term, weight in kept}
