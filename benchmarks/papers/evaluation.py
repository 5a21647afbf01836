"""Scores rankings. Similarities have a row for each query and a column for each photo."""

import numpy as np

from benchmarks.accuracy.bench import average_precision
from benchmarks.datasets import Collection
from core.vectors.codebooks import squared_distances


def ranked(similarities: np.ndarray) -> np.ndarray:
    """Ranks the photos. Ties are shuffled, because the order of Holidays' files reveals its scenes."""
    shuffled = np.random.default_rng(0).permutation(similarities.shape[1])
    return shuffled[np.argsort(-similarities[:, shuffled], axis=1, kind="stable")]


def precisions(collection: Collection, similarities: np.ndarray) -> np.ndarray:
    """Each query's average precision."""
    return np.array(
        [
            average_precision(
                order[~np.isin(order, list(q.ignored))].tolist(), q.relevant, collection.trapezoid
            )
            for q, order in zip(collection.queries, ranked(similarities), strict=True)
        ]
    )


def nearness(collection: Collection, vectors: np.ndarray, stored: np.ndarray | None = None) -> np.ndarray:
    """Negated squared distances from the queries' vectors to all, or to what is stored of them."""
    queries = vectors[[query.photo for query in collection.queries]]
    return -squared_distances(queries, vectors if stored is None else stored)


def half(collection: Collection, odd: bool) -> Collection:
    """Returns the even-numbered queries, for choosing weights and sizes, or the odd ones, for checking.

    The split is by position and not by scene number, because a part of Holidays may have only even scenes.
    """
    return collection._replace(queries=collection.queries[odd::2])
