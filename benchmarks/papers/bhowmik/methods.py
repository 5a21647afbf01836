"""The ways to rank a collection by its quantised keypoints. Each gives queries × photos similarities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.papers import bags
from benchmarks.papers.bhowmik.spaces import Quantised
from core.vectors.multi_sequence import multi_sequence

NEAREST = 2  # The paper's k.


class InvertedFile(NamedTuple):
    """One descriptor's index, and the queries' nearest words in it."""

    quantised: Quantised
    bags: sparse.csr_array  # Photos × words.
    photos_of_words: sparse.csr_array  # Words × photos, with each photo listed once.
    query_ends: np.ndarray

    @classmethod
    def build(
        cls, quantised: Quantised, photo_counts: np.ndarray, query_counts: np.ndarray
    ) -> "InvertedFile":
        counts = bags.counts(np.split(quantised.words, np.cumsum(photo_counts)[:-1]), quantised.size)
        return cls(
            quantised, counts, sparse.csr_array(counts.T > 0, dtype=np.float32), np.cumsum(query_counts)[:-1]
        )

    def query_bags(self, words: np.ndarray) -> sparse.csr_array:
        """`words` has a row for each query keypoint."""
        return bags.counts([rows.ravel() for rows in np.split(words, self.query_ends)], self.quantised.size)

    def votes(self, words: np.ndarray) -> np.ndarray:
        return (self.query_bags(words) @ self.photos_of_words).toarray()


def bag_of_features(file: InvertedFile, whole_photos: Sequence[int] | None = None) -> np.ndarray:
    """The queries are the keypoints in their boxes, unless their whole photos are given."""
    queries = file.bags[whole_photos] if whole_photos else file.query_bags(file.quantised.nearest[:, 0])
    return (bags.tf_idf(queries, file.bags) @ bags.tf_idf(file.bags, file.bags).T).toarray()


def fused_index(files: Sequence[InvertedFile], k: int = NEAREST) -> np.ndarray:
    """Steps 2 to 5 of section 3.2: each word of a keypoint's k best combinations votes for its photos."""
    lists = []
    for file in files:
        distances = file.quantised.distances[:, :k]
        # Ranks stand in for the words, since six large codebooks have more cells than 64 bits can number.
        ranks = np.broadcast_to(np.arange(k), distances.shape)
        lists.append((ranks, (distances - distances.min()) / max(np.ptp(distances), 1e-12)))
    combinations = np.unravel_index(multi_sequence(lists, k, k)[0], [k] * len(files))
    votes = [
        file.votes(np.take_along_axis(file.quantised.nearest, chosen, axis=1))
        for file, chosen in zip(files, combinations, strict=True)
    ]
    return np.sum(votes, axis=0)


def standard_votes(file: InvertedFile) -> np.ndarray:
    """The votes of each keypoint's nearest word, as z-scores within each query."""
    votes = file.votes(file.quantised.nearest[:, :1])
    return (votes - votes.mean(axis=1, keepdims=True)) / np.maximum(votes.std(axis=1, keepdims=True), 1e-12)


def late_fusion(files: Sequence[InvertedFile]) -> np.ndarray:
    return np.sum([standard_votes(file) for file in files], axis=0)
