"""Answers a query: filters first, then each signal that applies, then one ranking."""

import os
import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.encoding.attributes import AttributeEncoder
from core.errors import LookalikeError
from core.features.model_store import ModelStore
from core.library.catalogue import Catalogue
from core.library.photos import Photo, Photos
from core.library.snapshot import LibraryIndex, Snapshot
from core.photos.walk import file_state
from core.search import ranking
from core.search.by_example import by_example
from core.search.by_words import add_text, by_subject
from core.search.described import Described
from core.search.evidence import Evidence
from core.search.example_picture import read_example
from core.search.filters import allowed_rows
from core.search.networks import Networks
from core.search.parser import parse
from core.search.query import Example, Match, Query
from core.search.results import Reason, Results
from core.search.taught import TaughtConcepts
from core.search.text_match import match_photo, match_words

_LEFT_OUT_FROM = -0.4  # Leaving out a photo too many annoys less than showing what was not wanted.


class Searcher:
    def __init__(self, catalogue: Catalogue, model: ModelStore) -> None:
        self.index = LibraryIndex(catalogue)
        self.taught = TaughtConcepts(catalogue, self.index)
        self._photos = Photos(catalogue)
        self._networks = Networks(model)
        # Typing beside an example searches again at each key.
        self._described = lru_cache(8)(self._describe)

    def search(self, query: Query) -> Results:
        parsed = parse(query.text)
        if query.match == Match.SUBJECT and not self._networks.ready and (parsed.words or query.like):
            raise LookalikeError("Matching by subject needs the model, which has not been downloaded yet.")
        with self.index.reading() as snapshot:
            allowed = allowed_rows(snapshot, parsed.filters)
            for word in parsed.without:
                allowed &= self._by_words(snapshot, word, Match.OVERALL, allowed).scores <= _LEFT_OUT_FROM

            parts = [self._by_words(snapshot, parsed.words, query.match, allowed)] if parsed.words else []
            if query.like:
                alone = not (parts or query.unlike)
                likes = [
                    self._by_example(snapshot, example, query.match, allowed, alone) for example in query.like
                ]
                parts.append(ranking.like_any(likes))
            evidence = ranking.all_of(parts) if parts else None
            if query.unlike:
                evidence = evidence or Evidence(
                    np.ones(len(snapshot)), np.full(len(snapshot), Reason.NONE, np.uint8)
                )
                for example in query.unlike:
                    ranking.push_down(
                        evidence, self._by_example(snapshot, example, query.match, allowed, False)
                    )
            return ranking.results(snapshot, evidence, allowed, query.sort, self._notice(query, parsed.words))

    def attributes(self, photo_id: int) -> list[str]:
        """The strongest first. None while the photo waits for the network."""
        with self.index.reading() as snapshot:
            rows = snapshot.rows_of(np.array([photo_id]))
            if rows[0] < 0 or not snapshot.quick.present[rows[0]]:
                return []
            return AttributeEncoder.shipped().names[snapshot.quick.fine("strongest", rows)[0]].tolist()

    def concepts_in_library(self) -> dict[str, int]:
        """How many photos have each concept among their strongest."""
        with self.index.reading() as snapshot:
            counts = np.bincount(snapshot.quick.column("strongest")[snapshot.quick.present].ravel())
        found = np.flatnonzero(counts)
        return dict(
            zip(AttributeEncoder.shipped().names[found].tolist(), counts[found].tolist(), strict=True)
        )

    def warm_up(self) -> None:
        """Loads what the first typed search would wait for."""
        AttributeEncoder.shipped()
        if self._networks.ready:
            self._networks.text_tower()

    def _by_words(self, snapshot: Snapshot, words: str, match: Match, allowed: np.ndarray) -> Evidence:
        text = match_words(snapshot.db, words) if match != Match.SUBJECT else None
        evidence = Evidence.none(len(snapshot))
        # IMG_1234 names a file, and describes no picture.
        is_name = text and (text.coverage == 1).any() and re.fullmatch(r"\S*\d\d\S*", words)
        if match != Match.CAPTION and not is_name:
            named, others = self.taught.named_in(words)
            parts = [self.taught.evidence(snapshot, name, allowed) for name in named]
            if others and self._networks.ready:
                parts.append(by_subject(snapshot, self._networks.embed_text(others), allowed))
            evidence = ranking.all_of(parts) if parts else evidence
        return add_text(evidence, snapshot, text) if text else evidence

    def _by_example(
        self, snapshot: Snapshot, example: Example, match: Match, allowed: np.ndarray, alone: bool
    ) -> Evidence:
        photo = self._photos.find(example.source) if isinstance(example.source, Path) else None
        if match == Match.CAPTION:
            return _by_caption(snapshot, photo)
        state = _file_state(example.source)
        # A file that was edited since it was indexed is no longer the library's photo.
        is_indexed = photo and (
            state in (None, (photo.size, photo.mtime_ns)) or example.source in photo.companions
        )
        itself = int(snapshot.rows_of(np.array([photo.id]))[0]) if photo and is_indexed else None
        described = self._described(example, photo, state, self._networks.ready)
        return by_example(snapshot, described, match, allowed, itself, promote=alone)

    def _describe(self, example: Example, photo: Photo | None, state: object, with_model: bool) -> Described:
        return Described(
            read_example(example, photo, self._photos), self._networks.image_tower() if with_model else None
        )

    def _notice(self, query: Query, words: str) -> str:
        if self._networks.ready or query.match != Match.OVERALL:
            return ""
        if words:
            return "Without the model, words are only looked for in captions, tags and names."
        return "Without the model, only the same place or object is found." if query.like else ""


def _file_state(source: Path | bytes) -> tuple[int, int] | None:
    if isinstance(source, Path) and os.path.exists(source):
        return file_state(source.stat())[:2]
    return None


def _by_caption(snapshot: Snapshot, photo: Photo | None) -> Evidence:
    if photo is None:
        raise LookalikeError("Matching by caption needs an example that is in the library.")
    match = match_photo(snapshot.db, photo.id)
    evidence = Evidence.none(len(snapshot), Reason.MATCHING_CAPTION)
    evidence.scores[snapshot.rows_of(match.ids)] = 6 * (match.scores - 0.2)
    return evidence
