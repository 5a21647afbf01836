"""Finds photos like an example by the weighted sum of attributes and Fisher vector (Douze et al.)."""

from typing import NamedTuple

import numpy as np

from core.encoding.attributes import AttributeEncoder
from core.encoding.fisher import FisherEncoder
from core.index.scan import scan
from core.library.snapshot import Snapshot

_RESCORED_AT_ONCE = 500


class FusedQuery(NamedTuple):
    """A block that is missing, or not wanted, is None."""

    subject: np.ndarray | None
    fisher: np.ndarray | None
    subject_weight: float
    fisher_weight: float


def shortlist(snapshot: Snapshot, query: FusedQuery, allowed: np.ndarray, count: int) -> np.ndarray:
    """One scan of both blocks' short codes, side by side."""
    attributes, fisher = AttributeEncoder.shipped(), FisherEncoder.shipped()
    blocks = []
    if query.subject is not None:
        blocks.append((attributes.quantiser, query.subject_weight * query.subject, snapshot.quick, "subject"))
    if query.fisher is not None:
        blocks.append(
            (
                fisher.quantiser,
                query.fisher_weight * query.fisher @ fisher.reduction.axes,
                snapshot.detail,
                "fisher",
            )
        )
    columns = []
    for quantiser, vector, codes, field in blocks:
        # A photo that lacks a block gets the code that says least about this query.
        neutral = (
            np.abs(quantiser.centroids @ vector.reshape(len(quantiser.centroids), -1, 1)).argmin(axis=1).T
        )
        columns.append(np.where(codes.present[:, None], codes.column(field), neutral.astype(np.uint8)))
    centroids = np.concatenate([block[0].centroids for block in blocks])
    present = np.any([block[2].present for block in blocks], axis=0)
    return scan(
        centroids,
        np.concatenate([block[1] for block in blocks]),
        np.hstack(columns),
        allowed & present,
        count,
    )[0]


def rescore(snapshot: Snapshot, query: FusedQuery, rows: np.ndarray) -> np.ndarray:
    """Rows × 2: the products with each block's finer code, and NaN where either side lacks the block."""
    products = np.full((len(rows), 2), np.nan, np.float32)
    for start in range(0, len(rows), _RESCORED_AT_ONCE):
        some, theirs = rows[start : start + _RESCORED_AT_ONCE], products[start : start + _RESCORED_AT_ONCE]
        if query.subject is not None:
            present = snapshot.quick.present[some]
            embeddings = snapshot.embeddings(some[present])
            theirs[present, 0] = AttributeEncoder.shipped().vectors(embeddings) @ query.subject
        if query.fisher is not None:
            present = snapshot.detail.present[some]
            theirs[present, 1] = FisherEncoder.shipped().products(
                query.fisher, snapshot.detail.fine("fine_fisher", some[present])
            )
    return products
