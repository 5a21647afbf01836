"""Finds the photos of a concept that the user has taught."""

from dataclasses import dataclass

import numpy as np

from core.models.siglip.file_names import PREPARED_VERSION
from core.query.label_filters import HasWords
from core.query.library_names import Source
from core.query.vocabulary import Name
from core.search.evidence import Evidence, shortlisted
from core.search.words.by_subject import PlainProducts
from core.storage import collections
from core.storage.snapshot import Snapshot


def by_taught_concept(snapshot: Snapshot, name: str, allowed: np.ndarray) -> Evidence:
    """The marked photos are always as marked. A classifier for another model finds no others."""
    stored, model = collections.classifier(snapshot.db, name)
    evidence = Evidence.none(len(snapshot))
    if model == PREPARED_VERSION:
        weights = np.frombuffer(stored, np.float32)
        plain = PlainProducts(snapshot, weights[:-1], allowed)

        def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
            rows, products = plain.best(count)
            return rows, 2 * (products + weights[-1] + 0.2)

        evidence = shortlisted(len(snapshot), score_best)
    marks = collections.marked_items(snapshot.db, name)
    for row, right in zip(snapshot.rows_of(np.array(list(marks), int)), marks.values(), strict=True):
        evidence.scores[row] = max(evidence.scores[row], 1) if right else min(evidence.scores[row], -1)
    return evidence


@dataclass(frozen=True)
class OfConcept:
    """A filter for the concept's sure matches, among which are the photos whose text has its name."""

    name: str

    def passes(self, snapshot: Snapshot) -> np.ndarray:
        shown = by_taught_concept(snapshot, self.name, np.ones(len(snapshot), bool)).scores > 0
        return shown | HasWords(self.name).passes(snapshot)


TAUGHT_NAMES = Source(
    "concept",
    lambda db: dict.fromkeys(collections.trained_concepts(db), 1),
    lambda name: Name("concept", name, OfConcept(name)),
    follows_revision=False,
)
