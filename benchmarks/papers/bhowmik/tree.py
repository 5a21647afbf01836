"""Large codebooks, by hierarchical k-means of three levels."""

import math
from typing import NamedTuple

import faiss
import numpy as np

from core.vectors.codebooks import squared_distances

_ROUNDS = 5
_SAMPLES_A_CENTRE = 60
_BRANCHES_SEARCHED = 8


class Tree(NamedTuple):
    branches: np.ndarray  # The centres of the second level.
    words: np.ndarray
    parents: np.ndarray  # Each word's branch.

    def nearest(self, vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Each vector's `count` nearest words within its nearest branches, and their distances."""
        length = self.words.shape[1]
        branches = faiss.IndexFlatL2(length)
        branches.add(self.branches)
        index = faiss.IndexIVFFlat(branches, length, len(self.branches))
        index.add_core(len(self.words), faiss.swig_ptr(self.words), None, faiss.swig_ptr(self.parents))
        index.nprobe = max(_BRANCHES_SEARCHED, count)  # Every branch has a word, so enough are found.
        distances, words = index.search(vectors, count)
        return words, np.sqrt(distances)


def _split(vectors: np.ndarray, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Runs k-means, and returns up to `count` non-empty centres and each vector's centre.

    A tree needs a thousand such runs, and faiss's k-means is too slow to start for that.
    """
    some = vectors[random.permutation(len(vectors))[: count * _SAMPLES_A_CENTRE]]
    centres = some[:count]
    for _ in range(_ROUNDS):
        nearest = squared_distances(some, centres).argmin(axis=1)
        members = (np.unique(nearest)[:, None] == nearest).astype(np.float32)
        centres = members @ some / members.sum(axis=1, keepdims=True)
    used, nearest = np.unique(squared_distances(vectors, centres).argmin(axis=1), return_inverse=True)
    return centres[used], nearest


def grow(vectors: np.ndarray, words: int) -> tuple[Tree, np.ndarray]:
    """A tree of about `words` words, and each vector's word. A fuller node gets more children."""
    random, nodes = np.random.default_rng(0), np.zeros(len(vectors), np.int64)
    levels = []
    for wanted in (words ** (1 / 3), words ** (2 / 3), words):
        sizes = np.bincount(nodes)
        centres, parents = [], list[int]()
        for node, rows in enumerate(np.split(np.argsort(nodes, kind="stable"), np.cumsum(sizes)[:-1])):
            children, nearest = _split(
                vectors[rows], math.floor(wanted * len(rows) / len(vectors) + 0.5) or 1, random
            )
            nodes[rows] = nearest + len(parents)
            centres.append(children)
            parents += [node] * len(children)
        levels.append(np.concatenate(centres))
    return Tree(levels[1], levels[2], np.array(parents, np.int64)), nodes
