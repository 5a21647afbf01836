"""Table 1 and figure 2: the descriptors alone, and attributes with Fisher vectors at each weight."""

from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.figure import Figure

from benchmarks.datasets import Collection
from benchmarks.papers.evaluation import half, nearness, precisions
from benchmarks.papers.results import Plots, Row

Vectors = Mapping[str, np.ndarray]

PAIRS = ("A+F", "A-classic+F", "A-app+F-app")
_WEIGHTS = (0.5, 1, 1.5, 2, 2.3, 2.5, 3, 4)


def fused(attributes: np.ndarray, fisher: np.ndarray, weight: float) -> np.ndarray:
    return np.hstack([attributes, weight * fisher])


def percent(collection: Collection, vectors: np.ndarray, stored: np.ndarray | None = None) -> float:
    """mAP, on the paper's scale."""
    return 100 * float(precisions(collection, nearness(collection, vectors, stored)).mean())


def _by_weight(collection: Collection, vectors: Vectors, pair: str) -> dict[float, float]:
    attributes, fisher = (vectors[name] for name in pair.split("+"))
    return {weight: percent(collection, fused(attributes, fisher, weight)) for weight in _WEIGHTS}


def best_weights(collection: Collection, vectors: Vectors) -> dict[str, float]:
    scores = {pair: _by_weight(half(collection, odd=False), vectors, pair) for pair in PAIRS}
    return {pair: max(by_weight, key=by_weight.__getitem__) for pair, by_weight in scores.items()}


def with_pairs(vectors: Vectors, weights: Mapping[str, float]) -> dict[str, np.ndarray]:
    blocks = {pair: [vectors[name] for name in pair.split("+")] for pair in weights}
    return {**vectors, **{pair: fused(a, f, weights[pair]) for pair, (a, f) in blocks.items()}}


def table_1(collection: Collection, vectors: Vectors, weights: Mapping[str, float]) -> Iterator[Row]:
    descriptors = with_pairs(vectors, weights)
    scores = {name: percent(collection, some) for name, some in descriptors.items()}
    for pair in PAIRS:
        scores[f"{pair}, odd queries"] = percent(half(collection, odd=True), descriptors[pair])
        scores |= {
            f"{pair}, F weight {w}": score for w, score in _by_weight(collection, vectors, pair).items()
        }
    yield from (Row("Douze table 1", collection.name, method, score) for method, score in scores.items())
    yield from (
        Row("Douze settings", collection.name, f"chosen F weight of {pair}", weights[pair]) for pair in PAIRS
    )


def figure_2(collection: Collection, vectors: Vectors, plots: Plots) -> Iterator[Row]:
    """The rows give the gap between the two histograms' means, in their standard deviations."""
    shown = with_pairs({name: vectors[name] for name in ("F", "A", "A-classic")}, dict.fromkeys(PAIRS[:2], 1))
    matching, ignored = np.zeros((2, len(collection.queries), len(collection.photos)), bool)
    for row, query in enumerate(collection.queries):
        matching[row, list(query.relevant)] = ignored[row, list(query.ignored)] = True
    figure = Figure((7, 10), layout="constrained")
    for axes, (name, descriptors) in zip(figure.subplots(len(shown)), shown.items(), strict=True):
        distances = -nearness(collection, descriptors)
        near, far = distances[matching], distances[~matching & ~ignored]
        for label, some in (("matching", near), ("not matching", far)):
            axes.hist(some, bins=60, range=(0, distances.max()), density=True, alpha=0.6, label=label)
        axes.set(title=name, xlabel="squared distance", ylabel="density")
        axes.legend()
        separation = (far.mean() - near.mean()) / np.sqrt((far.var() + near.var()) / 2)
        yield Row("Douze figure 2", collection.name, f"separation of {name}", separation)
    plots.save(figure, "Douze figure 2", collection.name)
