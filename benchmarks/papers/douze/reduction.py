"""Figure 4 and table 2: shorter vectors by PCA, by random selection and by cross-validated selection."""

from collections.abc import Iterator, Mapping

import numpy as np

from benchmarks.datasets import Collection
from benchmarks.papers.douze.fusion import Vectors, fused, percent
from benchmarks.papers.results import Plots, Row
from benchmarks.training.fitting import principal_axes

LONGEST = 512
_LENGTHS = (16, 32, 64, 128, 256, LONGEST)
_DRAWS = 5


class Reductions:
    """The ways to shorten a descriptor. If asked for too many dimensions, each returns all there are."""

    def __init__(self, training: Vectors, errors: np.ndarray) -> None:
        self.training, self._errors = training, errors
        self._axes = {
            name: principal_axes(training[name], min(LONGEST, *training[name].shape))
            for name in ("A", "A-classic", "F")
        }

    def pca(self, vectors: Vectors, name: str, length: int) -> np.ndarray:
        return self._axes[name](vectors[name])[:, :length]

    def random(self, vectors: Vectors, name: str, length: int, draw: int = 0) -> np.ndarray:
        """Scaled up to the whole vector's expected length, so that the F weight keeps its meaning."""
        count = vectors[name].shape[1]
        chosen = np.random.default_rng(draw).permutation(count)[:length]
        return vectors[name][:, chosen] * (count / len(chosen)) ** 0.5

    def cross_validated(self, vectors: Vectors, length: int) -> np.ndarray:
        return vectors["A-classic"][:, np.argsort(self._errors, kind="stable")[:length]]


def figure_4(collection: Collection, vectors: Vectors, reductions: Reductions, plots: Plots) -> Iterator[Row]:
    curves = {}
    for name in ("A", "A-classic"):
        lengths = [n for n in _LENGTHS if n <= vectors[name].shape[1]]
        curves[f"{name}, PCA"] = {n: percent(collection, reductions.pca(vectors, name, n)) for n in lengths}
        curves[f"{name}, random selection"] = {
            n: float(
                np.mean([percent(collection, reductions.random(vectors, name, n, d)) for d in range(_DRAWS)])
            )
            for n in lengths
        }
    curves["A-classic, cross-validated selection"] = {
        n: percent(collection, reductions.cross_validated(vectors, n)) for n in curves["A-classic, PCA"]
    }
    return plots.curves("Douze figure 4", collection.name, "dimensions", curves)


def table_2(
    collection: Collection, vectors: Vectors, weights: Mapping[str, float], reductions: Reductions
) -> Iterator[Row]:
    settings = [
        *(("PCA", reductions.pca, n) for n in (LONGEST, 256, 64, 16)),
        ("random", reductions.random, 256),
    ]
    for name in ("A", "A-classic"):
        for way, reduce, length in settings:
            attributes, fisher = reduce(vectors, name, length), reductions.pca(vectors, "F", length)
            score = percent(collection, fused(attributes, fisher, weights[f"{name}+F"]))
            method = f"{name}+F, {way} {attributes.shape[1]} and PCA {fisher.shape[1]}"
            yield Row("Douze table 2", collection.name, method, score)
