"""Runs the paper's experiments in its order. mAP and precision are in percent, as there."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.datasets import Collection
from benchmarks.papers.douze import categories, coding, fusion, reduction
from benchmarks.papers.douze.descriptors import Descriptors, never_empty
from benchmarks.papers.results import Plots, Row
from benchmarks.papers.store import Store
from core.analysers.embedding.attributes import AttributeEncoder


def _baselines(photos: Sequence[Path], descriptors: Descriptors) -> dict[str, np.ndarray]:
    vectors = {}
    for suffix, detector in (("", descriptors.regions), ("-app", descriptors.keypoints)):
        local, training = never_empty(detector(photos)), detector(descriptors.training)
        vectors[f"BoF{suffix}"] = descriptors.bag_of_features(local, training)
        vectors[f"VLAD{suffix}"] = descriptors.vlad(local, training)
    return vectors


def _particular_objects(
    collection: Collection,
    vectors: fusion.Vectors,
    distractors: fusion.Vectors,
    weights: Mapping[str, float],
    reductions: reduction.Reductions,
    store: Store,
    plots: Plots,
) -> Iterator[Row]:
    yield from fusion.table_1(collection, vectors, weights)
    yield from fusion.figure_2(collection, vectors, plots)
    yield from reduction.figure_4(collection, vectors, reductions, plots)
    yield from reduction.table_2(collection, vectors, weights, reductions)
    coder = coding.Coder(reductions, weights, store)
    splits = {size: coder.best_split(collection, vectors, size) for size in coding.SIZES}
    yield from coding.figure_5(collection, vectors, coder, splits, plots)
    crowd = {name: np.vstack([vectors[name], others]) for name, others in distractors.items()}
    yield from coding.figure_6(collection, crowd, coder, splits, plots)


def rows(
    collections: Sequence[Collection],
    captions: Mapping[Path, list[str]],
    things: Sequence[Path],
    descriptors: Descriptors,
    store: Store,
    plots: Plots,
) -> Iterator[Row]:
    """The first collection chooses the F weights, which serve everywhere."""
    all_vectors = [_baselines(c.photos, descriptors) | descriptors.of(c.photos) for c in collections]
    captioned, others = descriptors.of(list(captions)), descriptors.of(things, classic=False)
    shuffled = np.random.default_rng(0).permutation(len(captions) + len(things))
    distractors = {name: np.vstack([captioned[name], some])[shuffled] for name, some in others.items()}

    errors = descriptors.classifiers[2]
    yield Row("Douze settings", "train", "concepts of A-classic", len(errors))
    yield Row("Douze settings", "train", "their mean cross-validation error, %", 100 * errors.mean())
    reductions = reduction.Reductions(descriptors.of(descriptors.training), errors)
    weights = fusion.best_weights(collections[0], all_vectors[0])
    for collection, vectors in zip(collections, all_vectors, strict=True):
        yield from _particular_objects(collection, vectors, distractors, weights, reductions, store, plots)

    texts, names = list(captions.values()), AttributeEncoder.shipped().names
    yield from categories.table_4(
        "flickr", texts, captioned, {"A": names, "A-classic": names[list(descriptors.examples)]}
    )
    yield from categories.table_5("flickr", texts, fusion.with_pairs(captioned, weights))
