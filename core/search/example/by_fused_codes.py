"""Finds photos like an example by the weighted sum of attributes and Fisher vector (Douze et al.)."""

from typing import NamedTuple

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.keypoints.fisher import FisherEncoder
from core.storage.snapshot import Snapshot
from core.vectors.ordering import best_first

_FISHERS_RESCORED = 2500  # More of these are rescored, because their short codes are much less exact.
_SUBJECTS_RESCORED = 300
_SHORT_FISHER_GAIN = 1.25  # Scales up the short code's inner product, which underestimates the true one.
_FISHER_BY_SUBJECT = 0.167  # The average Fisher product for an attribute product of 1.
_SUBJECT_BY_FISHER = 2.4


class FusedQuery(NamedTuple):
    """An example's attribute and Fisher vectors, with weights. A missing or unused vector is None."""

    subject: np.ndarray | None
    fisher: np.ndarray | None
    subject_weight: float
    fisher_weight: float

    def fused(self, subjects: np.ndarray, fishers: np.ndarray) -> np.ndarray:
        """The weighted sum of the two products.

        A missing (NaN) product is estimated from the other, so a partly indexed photo ranks fairly.
        """
        fishers = np.where(np.isnan(fishers), subjects * _FISHER_BY_SUBJECT, fishers)
        subjects = np.where(np.isnan(subjects), fishers * _SUBJECT_BY_FISHER, subjects)
        return self.subject_weight * subjects + self.fisher_weight * fishers


def best(
    snapshot: Snapshot, query: FusedQuery, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the best rows by their short codes, and scores. The top ones are rescored from finer codes."""
    rows, subjects, fishers = _by_short_codes(snapshot, query, allowed, count)
    if query.fisher is not None:
        leading = np.flatnonzero(np.isfinite(fishers[:_FISHERS_RESCORED]))
        codes = snapshot.keypoint_codes.rescoring_codes(rows[leading])
        fishers[leading] = FisherEncoder.shipped().products(query.fisher, codes)
    if query.subject is not None:
        leading = best_first(query.fused(subjects, fishers)[:_FISHERS_RESCORED])[:_SUBJECTS_RESCORED]
        leading = leading[np.isfinite(subjects[leading])]
        subjects[leading] = (
            AttributeEncoder.shipped().vectors(snapshot.embeddings(rows[leading])) @ query.subject
        )
    return rows, query.fused(subjects, fishers)


def _by_short_codes(
    snapshot: Snapshot, query: FusedQuery, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns the best rows, with their attribute and Fisher products (NaN where a vector is missing).

    The two kinds of code are scanned separately. A photo that only one scan returns gets the average product,
    0, for the other.
    """
    attributes, fisher = AttributeEncoder.shipped(), FisherEncoder.shipped()
    reduced = None if query.fisher is None else _SHORT_FISHER_GAIN * query.fisher @ fisher.reduction.axes
    blocks = (
        (snapshot.embedding_codes, "subject", attributes.quantiser, query.subject),
        (snapshot.keypoint_codes, "fisher", fisher.quantiser, reduced),
    )
    found = {
        block: codes.best(name, quantiser, vector, allowed, count)
        for block, (codes, name, quantiser, vector) in enumerate(blocks)
        if vector is not None
    }
    rows, places = np.unique(
        np.concatenate([np.empty(0, int), *(r for r, _ in found.values())]), return_inverse=True
    )
    products = np.full((2, len(rows)), np.nan, np.float32)
    for block, (listed, theirs) in found.items():
        products[block, blocks[block][0].present[rows]] = 0
        products[block, places[: len(listed)]] = theirs
        places = places[len(listed) :]
    order = best_first(query.fused(*products))[:count]
    return rows[order], products[0, order], products[1, order]
