"""The paper's open question: how complementary are two descriptors, and does that foretell fusion's gain?"""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import spearmanr

from benchmarks.datasets import Collection
from benchmarks.papers.bhowmik.methods import InvertedFile, fused_index
from benchmarks.papers.evaluation import half, precisions, ranked
from benchmarks.papers.results import Plots, Row

_TABLE = "Bhowmik complementarity"
_FIRST = 10


def first_results(collection: Collection, similarities: np.ndarray) -> list[set[int]]:
    orders = zip(collection.queries, ranked(similarities), strict=True)
    return [set(order[order != query.photo][:_FIRST]) for query, order in orders]


def disagreement(ours: Sequence[set[int]], theirs: Sequence[set[int]]) -> float:
    """The share of two descriptors' first results that only one of them has. It needs no ground truth."""
    return float(np.mean([len(a ^ b) / len(a | b) for a, b in zip(ours, theirs, strict=True)]))


def complementarity(ours: Sequence[set[int]], theirs: Sequence[set[int]]) -> float:
    """Among the relevant photos that either descriptor finds, the share that only the weaker one finds."""
    own = np.sum([(len(a - b), len(b - a), len(a | b)) for a, b in zip(ours, theirs, strict=True)], axis=0)
    return float(own[:2].min() / max(own[2], 1))


def table(collection: Collection, files: Mapping[str, InvertedFile], plots: Plots) -> Iterator[Row]:
    """Measures complementarity on the even queries and gains on the odd ones, to test it as a predictor."""
    measuring, checking = half(collection, odd=False), half(collection, odd=True)
    alone, firsts, right = {}, {}, {}
    for name, file in files.items():
        votes = fused_index([file])
        alone[name], firsts[name] = (
            precisions(checking, votes[1::2]).mean(),
            first_results(measuring, votes[::2]),
        )
        right[name] = [first & q.relevant for first, q in zip(firsts[name], measuring.queries, strict=True)]
    pairs = list(itertools.combinations(files, 2))
    gains = [
        precisions(checking, fused_index([files[a], files[b]])[1::2]).mean() - max(alone[a], alone[b])
        for a, b in pairs
    ]
    measures = {
        "disagreement": [disagreement(firsts[a], firsts[b]) for a, b in pairs],
        "complementarity": [complementarity(right[a], right[b]) for a, b in pairs],
    }
    for name, values in (measures | {"gain": gains}).items():
        for (a, b), value in zip(pairs, values, strict=True):
            if "/" not in a + b:
                yield Row(_TABLE, collection.name, f"{name} of {a} and {b}", value)

    figure = Figure((10, 4.5), layout="constrained")
    for axes, (name, values) in zip(figure.subplots(1, 2), measures.items(), strict=True):
        axes.scatter(values, gains)
        axes.set(xlabel=name, ylabel="mAP gained over the better descriptor")
        if np.ptp(values) and np.ptp(gains):
            method = f"rank correlation of {name} with the gain, {len(pairs)} pairs"
            yield Row(_TABLE, collection.name, method, spearmanr(values, gains).statistic)
    plots.save(figure, _TABLE, collection.name)
