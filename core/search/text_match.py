"""Finds photos by their text, with TF-IDF."""

import json
import math
import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.encoding.text import query_terms
from core.library.text_index import UNIT_WEIGHT

# A query is not scaled up beyond this norm, so words that nearly every photo has score nearly nothing.
_LEAST_NORM = 0.5
# Photos that have only terms with less than this share of the query's weight are not worth listing.
_NEGLIGIBLE_SHARE = 0.02
_NEARLY_ALL = 0.9

_POSTINGS = (
    "FROM terms WHERE term = ? AND photo NOT IN (SELECT id FROM photos WHERE missing_since IS NOT NULL)"
)


class TextMatch(NamedTuple):
    """Parallel arrays over the visible photos that share a term with the query, by ascending id."""

    ids: np.ndarray
    scores: np.ndarray  # The TF-IDF cosine, in 0..1.
    coverage: np.ndarray  # The share of the query's terms, weighted by rarity; exactly 1 with all of them.


def match_words(db: sqlite3.Connection, words: str) -> TextMatch:
    frequencies = {term: _frequency(db, term) for term in query_terms(words)}
    return _match(db, dict.fromkeys(frequencies, 1.0), frequencies)


def match_photo(db: sqlite3.Connection, photo_id: int) -> TextMatch:
    """Photos whose text is like this one's. A shared number, or a word that all have, is no likeness."""
    rows = db.execute("SELECT term, weight FROM terms WHERE photo = ?", (photo_id,)).fetchall()
    frequencies = {term: _frequency(db, term) for term, _ in rows if not any(map(str.isdecimal, term))}
    too_many = max(2, _NEARLY_ALL * _photo_count(db))
    telling = {term: weight for term, weight in rows if frequencies.get(term, math.inf) <= too_many}
    heaviest = max(telling.values(), default=1)
    return _match(db, {term: weight / heaviest for term, weight in telling.items()}, frequencies)


def _match(db: sqlite3.Connection, query: Mapping[str, float], frequencies: Mapping[str, int]) -> TextMatch:
    photos = _photo_count(db)
    # The indexer may have added photos between the counts, hence the max.
    weights = {
        term: weight * math.log((max(photos, frequencies[term]) + 1) / (frequencies[term] + 0.5))
        for term, weight in query.items()
    }
    total = sum(weights.values())
    norm = max(_LEAST_NORM, math.hypot(*weights.values()))
    negligible = min(_NEGLIGIBLE_SHARE * total, max(weights.values(), default=0))

    postings = {term: _postings(db, term) for term, weight in weights.items() if weight >= negligible}
    ids = np.unique(np.concatenate([np.empty(0, np.int64), *(found for found, _ in postings.values())]))
    postings |= {term: _postings(db, term, among=ids) for term in weights if term not in postings}

    scores, covered, terms_found = np.zeros((3, len(ids)))
    for term, (found, stored_weights) in postings.items():
        rows = np.searchsorted(ids, found)
        scores[rows] += stored_weights * (weights[term] / norm / UNIT_WEIGHT)
        covered[rows] += weights[term] / total
        terms_found[rows] += 1
    coverage = np.where(terms_found == len(weights), 1, np.minimum(covered, 0.999))
    return TextMatch(ids, np.minimum(scores, 1).astype(np.float32), coverage.astype(np.float32))


def _photo_count(db: sqlite3.Connection) -> float:
    return db.execute("SELECT total(photos) FROM labels WHERE kind = 'type'").fetchone()[0]


def _frequency(db: sqlite3.Connection, term: str) -> int:
    return db.execute(f"SELECT count(*) {_POSTINGS}", (term,)).fetchone()[0]


def _postings(
    db: sqlite3.Connection, term: str, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The photos that have the term, and its weight in each. One packed string spares a tuple a photo."""
    select = f"SELECT group_concat(photo * {UNIT_WEIGHT + 1} + CAST(weight AS INTEGER)) {_POSTINGS}"
    if among is None:
        cursor = db.execute(select, (term,))
    else:
        only = " AND photo IN (SELECT value FROM json_each(?))"
        cursor = db.execute(select + only, (term, json.dumps(among.tolist())))
    return np.divmod(np.fromstring(cursor.fetchone()[0] or "", np.int64, sep=","), UNIT_WEIGHT + 1)
