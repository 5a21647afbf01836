"""The paper's open question: how complementary are two descriptors, and does that foretell fusion's gain?"""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import spearmanr

from benchmarks.papers.bhowmik.methods import InvertedFile, fused_index
from benchmarks.papers.datasets import Collection
from benchmarks.papers.evaluation import precisions, ranked
from benchmarks.papers.results import Plots, Row

_TABLE = "Bhowmik complementarity"
_FIRST = 10
_MATCHED = 0.75  # Two descriptors are evenly matched if the weaker has this share of the stronger's mAP.


def first_results(collection: Collection, similarities: np.ndarray) -> list[set[int]]:
    orders = zip(collection.queries, ranked(similarities), strict=True)
    return [set(order[order != query.photo][:_FIRST]) for query, order in orders]


def complementarity(ours: list[set[int]], theirs: list[set[int]]) -> float:
    """The share of two descriptors' first results that only one of them finds. It needs no ground truth."""
    return float(np.mean([len(a ^ b) / len(a | b) for a, b in zip(ours, theirs, strict=True)]))


def table(collection: Collection, files: Mapping[str, InvertedFile], plots: Plots) -> Iterator[Row]:
    votes = {name: fused_index([file]) for name, file in files.items()}
    alone = {name: precisions(collection, similarities).mean() for name, similarities in votes.items()}
    firsts = {name: first_results(collection, similarities) for name, similarities in votes.items()}
    pairs = []
    for a, b in itertools.combinations(files, 2):
        fused = precisions(collection, fused_index([files[a], files[b]])).mean()
        pairs.append((complementarity(firsts[a], firsts[b]), fused, *sorted([alone[a], alone[b]])))
        if "/" not in a + b:
            yield Row(_TABLE, collection.name, f"{a} and {b}: complementarity", pairs[-1][0])
            yield Row(_TABLE, collection.name, f"{a} and {b}: gain over the better", fused - pairs[-1][3])
    measure, together, weaker, stronger = np.transpose(pairs)
    matched = weaker >= _MATCHED * stronger
    gains = together - stronger
    for name, among, gain in (
        ("gain over the better, all", np.ones_like(matched), gains),
        ("gain over the better, evenly matched", matched, gains),
        ("gain over the two's mean, all", np.ones_like(matched), together - (weaker + stronger) / 2),
    ):
        if len(set(gain[among])) > 1 and len(set(measure[among])) > 1:
            correlation = spearmanr(measure[among], gain[among]).statistic
            yield Row(
                _TABLE,
                collection.name,
                f"rank correlation with the {name} ({among.sum()} pairs)",
                correlation,
            )

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.scatter(measure[matched], gains[matched], label="evenly matched pairs")
    axes.scatter(measure[~matched], gains[~matched], label="other pairs", marker="x")
    axes.set(xlabel="complementarity", ylabel="mAP gained over the better descriptor")
    axes.legend()
    plots.save(figure, _TABLE, collection.name)
