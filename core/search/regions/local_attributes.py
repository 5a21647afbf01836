"""Finds photos with a region like the query through the inverted file of local attributes.

It finds a small thing in a photo whose embedding is far from any shortlist.
"""

import numpy as np

from core.analysers.regions import REGIONS
from core.analysers.regions.encoder import STRENGTH_STEP, RegionEncoder
from core.analysers.regions.records import STRENGTHS
from core.storage.snapshot import Snapshot
from core.vectors import multi_index
from core.vectors.ordering import best_first

_CONCEPTS = 24
_STRENGTHS = np.arange(1, STRENGTHS)
_MOST_POSTINGS = 500_000


def likely_rows(
    snapshot: Snapshot, weights: np.ndarray, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """About `count` rows, best first, and an estimate of each one's best product with `weights`.

    The estimate is what the strength of a related concept predicts. For a concept's own name it is exact.
    """
    slopes = RegionEncoder.shipped().concept_slopes @ weights
    concepts = np.argpartition(slopes, -_CONCEPTS)[-_CONCEPTS:, None]
    estimates = (slopes[concepts] * _STRENGTHS * STRENGTH_STEP).ravel()
    order = best_first(estimates)
    cells = (concepts * STRENGTHS + _STRENGTHS).ravel()[order]
    # A filter discards most of what is read, so more is read.
    budget = min(count * len(allowed) // max(int(np.count_nonzero(allowed)), 1), _MOST_POSTINGS)
    ranks, rows = multi_index.read_in_order(snapshot.codes(REGIONS).tables(allowed), cells, budget)
    firsts = np.sort(np.unique(rows, return_index=True)[1])
    firsts = firsts[snapshot.embedding_codes.present[rows[firsts]]]
    return rows[firsts], estimates[order][ranks[firsts]]
