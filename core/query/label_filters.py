"""Filters that read one list of photos, and filters that combine others."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.analysers.text.terms import query_terms
from core.query.filters import Filter, among
from core.storage import term_lists

if TYPE_CHECKING:
    from core.storage.snapshot import Snapshot


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Filter, ...]

    def passes(self, snapshot: Snapshot) -> np.ndarray:
        passing = np.ones(len(snapshot), bool)
        for part in self.parts:
            if passing.any():  # Often no photo mentions a name, and then nothing else need be read.
                passing &= part.passes(snapshot)
        return passing


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Filter, ...]

    def passes(self, snapshot: Snapshot) -> np.ndarray:
        passing = np.zeros(len(snapshot), bool)
        for part in self.parts:
            passing |= part.passes(snapshot)
        return passing


@dataclass(frozen=True)
class Labelled:
    """With any of these labels, spelt exactly so."""

    kind: str
    labels: tuple[str, ...]

    def passes(self, snapshot: Snapshot) -> np.ndarray:
        return among(snapshot, term_lists.labelled(snapshot.db, self.kind, self.labels))


@dataclass(frozen=True)
class HasWords:
    """All of them are somewhere in the photo's text."""

    words: str

    def passes(self, snapshot: Snapshot) -> np.ndarray:
        terms = query_terms(self.words)
        passing = np.full(len(snapshot), bool(terms))
        for term in terms:
            passing &= among(snapshot, term_lists.of_term(snapshot.db, term).ids)
        return passing
