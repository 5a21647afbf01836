"""Figures 5 and 6: product-quantised vectors, searched with the query left as it is."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.stats import ortho_group

from benchmarks.datasets import Collection
from benchmarks.papers.douze.fusion import Vectors, fused, percent
from benchmarks.papers.douze.reduction import LONGEST, Reductions
from benchmarks.papers.evaluation import half
from benchmarks.papers.results import Plots, Row
from benchmarks.papers.store import Store
from benchmarks.training import fitting
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection

Describe = Callable[[Vectors], np.ndarray]

SIZES = (16, 32, 64, 128, 256)
_TUNED = "A-app+F-app"
_TUNED_WEIGHTS = (0.5, 0.75, 1, 1.5, 2)


class Coded(NamedTuple):
    """Each photo's exact vector, for use as a query, and its vector as decoded from its code."""

    vectors: np.ndarray
    stored: np.ndarray


class Split(NamedTuple):
    attribute_bytes: int
    fisher_bytes: int
    weight: float


def _centroids(training: np.ndarray, size: int) -> list[np.ndarray]:
    return [fitting.product_quantiser(training, size).centroids]


class Coder:
    def __init__(self, reductions: Reductions, weights: Mapping[str, float], store: Store) -> None:
        self._reductions, self._weights, self._store = reductions, weights, store
        self._app_axes = fitting.principal_axes(reductions.training["F-app"], LONGEST)

    def _coded(self, vectors: Vectors, describe: Describe, size: int) -> Coded:
        quantiser = ProductQuantiser(
            *self._store.kept("quantisers", _centroids, describe(self._reductions.training), size)
        )
        descriptors = describe(vectors)
        return Coded(descriptors, quantiser.decode(quantiser.encode(descriptors)))

    def reduced(self, vectors: Vectors, name: str, way: str, length: int) -> np.ndarray:
        """A pair such as A+F, in `length` dimensions, half for each."""
        reduce = {"PCA": self._reductions.pca, "random selection": self._reductions.random}[way]
        attributes = reduce(vectors, name.removesuffix("+F"), length // 2)
        return fused(attributes, self._reductions.pca(vectors, "F", length // 2), self._weights[name])

    def published(self, vectors: Vectors, name: str, way: str, size: int, length: int) -> Coded:
        """A random rotation shares the variance out among the code's parts (Jégou et al., 2010)."""
        rotation = ortho_group.rvs(length, random_state=fitting.SEED).astype(np.float32)
        return self._coded(vectors, lambda some: self.reduced(some, name, way, length) @ rotation, size)

    def _app_blocks(self, vectors: Vectors, attribute_bytes: int, fisher_bytes: int) -> list[Coded]:
        blocks = [self._coded(vectors, lambda some: some["A-app"], attribute_bytes)]
        if fisher_bytes:
            length = fisher_bytes * min(8, LONGEST // fisher_bytes)
            axes = fitting.balanced_axes(
                Projection(self._app_axes.mean, self._app_axes.axes[:, :length]), fisher_bytes
            )
            blocks.append(self._coded(vectors, lambda some: unit(axes(some["F-app"])), fisher_bytes))
        return [Coded(block.vectors, unit(block.stored)) for block in blocks]

    def tuned(self, vectors: Vectors, split: Split) -> Coded:
        """The app's two descriptors, each with its share of the bytes, and of length 1 again once decoded."""
        return _joined(self._app_blocks(vectors, split.attribute_bytes, split.fisher_bytes), split.weight)

    def best_split(self, collection: Collection, vectors: Vectors, size: int) -> Split:
        scores, even = {}, half(collection, odd=False)
        for share in (share for share in SIZES[:-1] if size // 4 <= share <= size):
            blocks = self._app_blocks(vectors, share, size - share)
            for weight in _TUNED_WEIGHTS if share < size else [0]:
                scores[Split(share, size - share, weight)] = percent(even, *_joined(blocks, weight))
        return max(scores, key=scores.__getitem__)


def _joined(blocks: list[Coded], weight: float) -> Coded:
    return Coded(*map(partial(fused, weight=weight), *blocks)) if len(blocks) == 2 else blocks[0]


def figure_5(
    collection: Collection, vectors: Vectors, coder: Coder, splits: Mapping[int, Split], plots: Plots
) -> Iterator[Row]:
    curves = {
        f"{name}, {way}": {
            size: percent(collection, *coder.published(vectors, name, way, size, min(4 * size, LONGEST)))
            for size in SIZES
        }
        for name, way in itertools.product(("A+F", "A-classic+F"), ("PCA", "random selection"))
    }
    tuned = {size: coder.tuned(vectors, split) for size, split in splits.items()}
    curves[_TUNED] = {size: percent(collection, *coded) for size, coded in tuned.items()}
    yield from plots.curves("Douze figure 5", collection.name, "bytes", curves)
    for size, coded in tuned.items():
        score = percent(half(collection, odd=True), *coded)
        yield Row("Douze figure 5", collection.name, f"{_TUNED}, {size} bytes, odd queries", score)
    for size, split in splits.items():
        yield Row(
            "Douze settings", collection.name, f"of {size} bytes, those chosen for F-app", split.fisher_bytes
        )
        yield Row("Douze settings", collection.name, f"at {size} bytes, chosen weight of F-app", split.weight)


def figure_6(
    collection: Collection, vectors: Vectors, coder: Coder, splits: Mapping[int, Split], plots: Plots
) -> Iterator[Row]:
    """`vectors` holds the collection's photos, and then the distractors."""
    both = coder.reduced(vectors, "A+F", "random selection", LONGEST)
    plain = dict(zip(("A", "F"), np.hsplit(both, 2), strict=True)) | {"A+F": both}
    methods = {name: Coded(some, some) for name, some in plain.items()}
    methods |= {
        f"A+F in {n} bytes": coder.published(vectors, "A+F", "random selection", n, LONGEST)
        for n in (256, 64)
    }
    methods |= {f"{_TUNED} in {size} bytes": coder.tuned(vectors, splits[size]) for size in (256, 16)}
    own = len(collection.photos)
    counts = np.linspace(0, len(both) - own, 4, dtype=int).tolist()
    curves = {
        name: {count: percent(collection, coded.vectors, coded.stored[: own + count]) for count in counts}
        for name, coded in methods.items()
    }
    return plots.curves("Douze figure 6", collection.name, "distractors", curves, "linear")
