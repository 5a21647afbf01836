"""Finds photos like an example by the weighted sum of attributes and Fisher vector (Douze et al.)."""

from typing import NamedTuple

import numpy as np

from core.encoding.attributes import AttributeEncoder
from core.encoding.fisher import FisherEncoder
from core.index.ordering import best_first
from core.library.snapshot import Snapshot

RESCORED = 500
_FISHER_BY_SUBJECT = 0.2  # What a photo's Fisher product is on average, for its attribute product.
_SUBJECT_BY_FISHER = 2.0


class FusedQuery(NamedTuple):
    """A block that is missing, or not wanted, is None."""

    subject: np.ndarray | None
    fisher: np.ndarray | None
    subject_weight: float
    fisher_weight: float

    def fused(self, subjects: np.ndarray, fishers: np.ndarray) -> np.ndarray:
        """A NaN product counts for what the other one predicts, so waiting neither helps nor hurts."""
        fishers = np.where(np.isnan(fishers), subjects * _FISHER_BY_SUBJECT, fishers)
        subjects = np.where(np.isnan(subjects), fishers * _SUBJECT_BY_FISHER, subjects)
        return self.subject_weight * subjects + self.fisher_weight * fishers


def best(
    snapshot: Snapshot, query: FusedQuery, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows in the order of their short codes, and their scores: from finer codes for the first."""
    rows, scores = _by_short_codes(snapshot, query, allowed, count)
    scores[:RESCORED] = by_fine_codes(snapshot, query, rows[:RESCORED])
    return rows, scores


def _by_short_codes(
    snapshot: Snapshot, query: FusedQuery, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each block is scanned for its best. A photo that one block lists counts as average in the other."""
    attributes, fisher = AttributeEncoder.shipped(), FisherEncoder.shipped()
    sums = np.zeros(len(snapshot), np.float32)
    listed = np.zeros(len(snapshot), bool)
    if query.subject is not None:
        rows, products = snapshot.quick.best("subject", attributes.quantiser, query.subject, allowed, count)
        lacking = ~snapshot.detail.present[rows] | (query.fisher is None)
        sums[rows], listed[rows] = query.fused(products, np.where(lacking, np.nan, 0)), True
    if query.fisher is not None:
        reduced = query.fisher @ fisher.reduction.axes
        rows, products = snapshot.detail.best("fisher", fisher.quantiser, reduced, allowed, count)
        lacking = ~snapshot.quick.present[rows] | (query.subject is None)
        sums[rows] += query.fused(np.where(lacking, np.nan, 0), products)
        listed[rows] = True
    rows = np.flatnonzero(listed)
    rows = rows[best_first(sums[rows])[:count]]
    return rows, sums[rows]


def by_fine_codes(snapshot: Snapshot, query: FusedQuery, rows: np.ndarray) -> np.ndarray:
    subjects, fishers = np.full((2, len(rows)), np.nan, np.float32)
    if query.subject is not None:
        present = snapshot.quick.present[rows]
        embeddings = snapshot.embeddings(rows[present])
        subjects[present] = AttributeEncoder.shipped().vectors(embeddings) @ query.subject
    if query.fisher is not None:
        present = snapshot.detail.present[rows]
        codes = snapshot.detail.fine("fine_fisher", rows[present])
        fishers[present] = FisherEncoder.shipped().products(query.fisher, codes)
    return query.fused(subjects, fishers)
