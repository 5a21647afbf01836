"""Compares the term lists with SQLite's FTS5 on the same made-up photos: reading, size and wiping.

FTS5 is set up for speed: it stores no content, positions or sizes, is merged into one segment, and returns
all its ids in one row. Times are the least processor time of several runs, with the indexes taking turns.
"""

import json
import sqlite3
import tempfile
import time
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from benchmarks.report import Figure
from benchmarks.speed.rows import made_up_photos
from core.analysers.text import StoredText
from core.analysers.text.weights import UNIT_WEIGHT, term_weights
from core.search.words.by_text import match_words
from core.storage import term_lists
from core.storage.catalogue import Catalogue
from core.storage.term_lists import Postings, numbers

_ROOT = Path("/Pictures")
_RUNS = 5
_REMOVED = 100
_SHARES = {"rare": 0.0001, "middling": 0.01, "common": 0.15}  # Of the photos that have the word.


def _label(kind: str, label: object) -> str:
    return f"{kind}:{label}"


def _token(term: str) -> str:
    """A label is written in hexadecimal, because FTS5 would split it at spaces and fold its case."""
    return term.encode().hex() if ":" in term else term


class Corpus:
    """The terms and labels of made-up photos, with the weights that the catalogue would store."""

    def __init__(self, photos: int) -> None:
        self.photos = photos
        numbered: dict[str, int] = {}
        directories: dict[tuple[str, ...], int] = {}
        term_numbers, weights, self.starts = array("i"), array("B"), [0]
        for row in islice(made_up_photos(_ROOT, seed=0), photos):
            *folders, name = row["path"].decode().replace("\\", "/").strip("/").split("/")
            tags = json.loads(row["keywords"])
            labels = [
                _label("directory", directories.setdefault(tuple(folders), len(directories))),
                _label("type", row["format"]),
                _label("rating", row["rating"] or 0),
                *(_label(kind, row[kind]) for kind in ("camera", "place") if row[kind]),
                *(_label("tag", tag) for tag in tags),
            ]
            terms = term_weights(
                StoredText(name, folders, [row["place"], *tags, row["caption"]])
            ) | dict.fromkeys(labels, 1)
            term_numbers.extend([numbered.setdefault(term, len(numbered)) for term in terms])
            weights.extend(terms.values())
            self.starts.append(len(weights))
        self.terms, self.term_numbers, self.weights = list(numbered), term_numbers, weights
        self.counts = dict(zip(self.terms, np.bincount(term_numbers).tolist(), strict=True))
        self.family_directories = [number for names, number in directories.items() if names[1] == "Family"]

    def of_photo(self, photo: int) -> dict[str, int]:
        own = slice(self.starts[photo], self.starts[photo + 1])
        return dict(zip(map(self.terms.__getitem__, self.term_numbers[own]), self.weights[own], strict=True))

    def words_near(self, share: float, count: int) -> list[str]:
        """The words whose share of the photos is nearest to `share`."""
        words = filter(str.isalpha, self.terms)
        return sorted(words, key=lambda word: abs(self.counts[word] - share * self.photos))[:count]

    def labels(self, kind: str) -> list[str]:
        """The labels of this kind, the commonest first."""
        terms = [term for term in self.terms if term.startswith(_label(kind, ""))]
        return [term.partition(":")[2] for term in sorted(terms, key=self.counts.__getitem__, reverse=True)]


class TermLists:
    """The catalogue's own index, filled in bulk with what its triggers would write."""

    name = "term lists"

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def fill(self, corpus: Corpus) -> None:
        order = np.argsort(corpus.term_numbers, kind="stable")
        terms = np.asarray(corpus.term_numbers)[order]
        blocks, places = np.divmod(
            np.arange(corpus.photos, dtype="i").repeat(np.diff(corpus.starts))[order], 128
        )
        characters = np.column_stack([(128 + places).astype(np.uint8), np.asarray(corpus.weights)[order]])
        text = characters.tobytes().decode("latin-1")
        firsts = np.flatnonzero(np.diff(terms, prepend=-1) | np.diff(blocks, prepend=-1))
        spans = pairwise([*(2 * firsts).tolist(), len(text)])
        rows = zip(terms[firsts].tolist(), blocks[firsts].tolist(), spans, strict=True)
        self._db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?)",
            sorted((corpus.terms[term], block, text[start:end]) for term, block, (start, end) in rows),
        )
        self._db.execute("INSERT INTO labels VALUES ('type', 'any', ?)", (corpus.photos,))

    def of_term(self, term: str) -> Postings:
        return term_lists.of_term(self._db, term)

    def labelled(self, kind: str, labels: Sequence[str | int]) -> np.ndarray:
        return term_lists.labelled(self._db, kind, labels)

    def wipe(self, photos: Mapping[int, Mapping[str, int]]) -> None:
        changes = (
            (term, photo, -weight) for photo, terms in photos.items() for term, weight in terms.items()
        )
        self._db.executemany("INSERT INTO posting_changes VALUES (?, ?, ?)", changes)


class UnrankedFts:
    """FTS5 without weights. It can't rank as the app does, so its times are a lower bound."""

    name, table = "FTS5 unranked", "unranked"

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def fill(self, corpus: Corpus) -> None:
        self._db.execute(
            f"""CREATE VIRTUAL TABLE {self.table} USING fts5(
                    text, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'")"""
        )
        self._db.executemany(
            f"INSERT INTO {self.table} (rowid, text) VALUES (?, ?)",
            ((photo, self._text(corpus.of_photo(photo))) for photo in range(corpus.photos)),
        )
        self._merge()

    def of_term(self, term: str) -> Postings:
        ids = self._having([term])
        return Postings(ids, np.ones(len(ids), np.uint8))

    def labelled(self, kind: str, labels: Sequence[str | int]) -> np.ndarray:
        return self._having(self._text({_label(kind, label): 1}) for label in labels)

    def wipe(self, photos: Mapping[int, Mapping[str, int]]) -> None:
        """Before SQLite 3.42, deleted words stay in the index until it is merged."""
        self._db.executemany(
            f"INSERT INTO {self.table} ({self.table}, rowid, text) VALUES ('delete', ?, ?)",
            ((photo, self._text(terms)) for photo, terms in photos.items()),
        )
        self._merge()

    def count(self, term: str) -> int:
        """Steps through the matches without returning them, which any query on them must do."""
        return self._db.execute(f"SELECT count(*) FROM {self.table}(?)", (f'"{term}"',)).fetchone()[0]

    def _text(self, terms: Mapping[str, int]) -> str:
        return " ".join(map(_token, terms))

    def _having(self, tokens: Iterable[str]) -> np.ndarray:
        query = f"SELECT group_concat(found.rowid) FROM json_each(?) CROSS JOIN {self.table}(value) AS found"
        return numbers(
            self._db.execute(query, (json.dumps([f'"{token}"' for token in tokens]),)).fetchone()[0]
        )

    def _merge(self) -> None:
        self._db.execute(f"INSERT INTO {self.table} ({self.table}) VALUES ('optimize')")


class RankedFts(UnrankedFts):
    """FTS5 with each weight in its token, as in `beach_42`. It returns what the term lists do."""

    name, table = "FTS5 ranked", "ranked"

    def of_term(self, term: str) -> Postings:
        tokens = [f'"{term}_{weight}"' for weight in range(UNIT_WEIGHT + 1)]
        query = "SELECT (SELECT group_concat(rowid) FROM ranked(value)) FROM json_each(?)"
        by_weight = [numbers(ids) for (ids,) in self._db.execute(query, (json.dumps(tokens),))]
        weights = np.arange(len(tokens), dtype=np.uint8).repeat([len(ids) for ids in by_weight])
        return Postings(np.concatenate(by_weight), weights)

    def _text(self, terms: Mapping[str, int]) -> str:
        return " ".join([f"{_token(term)}_{weight}" for term, weight in terms.items()])


Index = TermLists | UnrankedFts


def run(sizes: Iterable[int]) -> Iterator[Figure]:
    for size in sizes:
        yield Figure("Text indexes of", size, "photos")
        with tempfile.TemporaryDirectory() as folder, closing(Catalogue(Path(folder))) as catalogue:
            yield from compare(catalogue, Corpus(size))


def compare(catalogue: Catalogue, corpus: Corpus) -> Iterator[Figure]:
    with catalogue.transaction() as db:
        lists, unranked, ranked = indexes = TermLists(db), UnrankedFts(db), RankedFts(db)
    for index in indexes:
        before = _bytes_used(db)
        with catalogue.transaction():
            index.fill(corpus)
        yield Figure(f"Size: {index.name}", (_bytes_used(db) - before) / 1e6, "MB")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    jobs: dict[str, Callable[[], object]]
    for title, words in _queries(corpus).items():
        for word in words:
            _require_same(
                *(ids << 8 | weights for ids, weights in (lists.of_term(word), ranked.of_term(word)))
            )
        jobs = {index.name: partial(_each, index.of_term, words) for index in indexes}
        jobs["FTS5, only counting"] = partial(_each, unranked.count, words)
        jobs["term lists, with the scoring"] = partial(match_words, db, " ".join(words))
        yield from _timed(f"{title}, {sum(corpus.counts[word] for word in words):,} postings", jobs)

    for title, (kind, labels) in _filters(corpus).items():
        found = lists.labelled(kind, labels)
        _require_same(found, unranked.labelled(kind, labels))
        jobs = {index.name: partial(index.labelled, kind, labels) for index in (lists, unranked)}
        yield from _timed(f"{title}, {len(found):,} photos", jobs)

    removed = {photo: corpus.of_photo(photo) for photo in range(_REMOVED)}
    for index in indexes:
        start = time.process_time()
        with catalogue.transaction():
            index.wipe(removed)
        yield Figure(f"Wiping {_REMOVED} photos: {index.name}", 1000 * (time.process_time() - start), "ms")


def _queries(corpus: Corpus) -> dict[str, list[str]]:
    queries = {f"A {name} word": corpus.words_near(share, 1) for name, share in _SHARES.items()}
    everywhere, commonest = corpus.words_near(1, 2)
    queries |= {"The largest subfolder's name": [commonest], "The library folder's name": [everywhere]}
    for count in (2, 3, 5):
        for name in ("middling", "common"):
            queries[f"{count} {name} words"] = corpus.words_near(_SHARES[name], count)
    return queries


def _filters(corpus: Corpus) -> dict[str, tuple[str, Sequence[str | int]]]:
    return {
        "The commonest tag": ("tag", corpus.labels("tag")[:1]),
        "The commonest camera": ("camera", corpus.labels("camera")[:1]),
        "The commonest type": ("type", corpus.labels("type")[:1]),
        "Three stars or more": ("rating", [3, 4, 5]),
        "The largest subfolder": ("directory", corpus.family_directories),
    }


def _each(read: Callable[[str], object], words: Sequence[str]) -> list[object]:
    return [read(word) for word in words]


def _require_same(ours: np.ndarray, theirs: np.ndarray) -> None:
    if not np.array_equal(np.sort(ours), np.sort(theirs)):
        raise AssertionError("The indexes give different postings, so their times can't be compared.")


def _timed(title: str, jobs: Mapping[str, Callable[[], object]]) -> Iterator[Figure]:
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(_RUNS):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            times[name].append(time.process_time() - start)
    return (Figure(f"{title}: {name}", 1000 * min(seconds), "ms") for name, seconds in times.items())


def _bytes_used(db: sqlite3.Connection) -> int:
    query = """SELECT (page_count - freelist_count) * page_size
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    return db.execute(query).fetchone()[0]
