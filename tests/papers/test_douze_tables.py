"""The tables and figures, on made-up vectors of which a scene's two photos share a part."""

import numpy as np
import pytest

from benchmarks.datasets import Collection, Query
from benchmarks.papers.douze import categories, coding, fusion, reduction
from benchmarks.papers.results import Plots
from benchmarks.papers.store import Store
from core.vectors.normalise import unit

SCENES = 40
LENGTHS = {"A": 64, "A-classic": 64, "F": 64, "A-app": 64, "F-app": 512}
PAIRS = [Query(2 * n, frozenset([2 * n + 1]), frozenset([2 * n])) for n in range(SCENES)]
COLLECTION = Collection("made-up", [None] * 2 * SCENES, PAIRS)


def made_up(scenes, seed):
    random = np.random.default_rng(seed)
    return {
        name: unit(random.normal(size=(scenes, 1, n)) + 1.7 * random.normal(size=(scenes, 2, n)))
        .reshape(-1, n)
        .astype(np.float32)
        for name, n in LENGTHS.items()
    }


def scores_of(rows):
    return {row.method: row.score for row in rows}


@pytest.fixture(scope="module")
def vectors():
    return made_up(SCENES, 0)


@pytest.fixture(scope="module")
def reductions():
    return reduction.Reductions(made_up(256, 1), errors=np.linspace(1, 0, 64))


def test_independent_descriptors_gain_from_fusion(vectors, tmp_path):
    weights = fusion.best_weights(COLLECTION, vectors)
    scores = scores_of(fusion.table_1(COLLECTION, vectors, weights))
    assert scores["A+F"] > max(scores["A"], scores["F"]) + 10
    gaps = scores_of(fusion.figure_2(COLLECTION, vectors, Plots(tmp_path)))
    assert gaps["separation of A+F"] == pytest.approx(2**0.5 * gaps["separation of A"], rel=0.15)


def test_only_even_queries_choose_the_weight(vectors):
    fisher = vectors["F"].copy()
    fisher[1::4], fisher[3::4] = -fisher[0::4], fisher[2::4]
    assert fusion.best_weights(COLLECTION, vectors | {"F": fisher})["A+F"] == 0.5


def test_a_reduction_that_keeps_every_dimension_loses_nothing(vectors, reductions, tmp_path):
    scores = scores_of(reduction.figure_4(COLLECTION, vectors, reductions, Plots(tmp_path)))
    for way in ("PCA", "random selection", "cross-validated selection"):
        whole = scores[f"A-classic, {way}, 64 dimensions"]
        assert (
            scores[f"A-classic, {way}, 16 dimensions"]
            < whole
            == pytest.approx(fusion.percent(COLLECTION, vectors["A-classic"]))
        )
    assert np.array_equal(reductions.cross_validated(vectors, 2), vectors["A-classic"][:, [63, 62]])


def test_a_longer_code_comes_closer_to_the_vector(vectors, reductions, tmp_path):
    coder = coding.Coder(reductions, {"A+F": 1}, Store(tmp_path, 1))
    published = [coder.published(vectors, "A+F", "PCA", size, 128) for size in (16, 64)]
    tuned = [coder.tuned(vectors, split) for split in (coding.Split(16, 0, 0), coding.Split(32, 32, 0.2))]
    for short, long in (published, tuned):
        assert np.linalg.norm(long.vectors - long.stored) < np.linalg.norm(short.vectors - short.stored) * 0.7
    assert fusion.percent(COLLECTION, *published[1]) == pytest.approx(
        fusion.percent(COLLECTION, published[1].vectors), abs=4
    )
    assert coder.best_split(COLLECTION, vectors, 32)[:2] in {(16, 16), (32, 0)}


def test_categories_are_found_by_vector_and_by_text():
    captions = [[word] * 3 for word in ("dog", "snow") for _ in range(11)]
    by_category, by_parity = np.eye(2).repeat(11, axis=0), np.tile(np.eye(2), (11, 1))
    scores = scores_of(categories.table_5("made-up", captions, {"A": by_category, "A+F": 0.1 * by_parity}))
    assert scores["A"] == scores["T"] == scores["A+F+T"] == scores["A, scenes"] == 100
    assert scores["A+F"] == pytest.approx(100 * (6 * 5 + 5 * 4) / 110)
    strongest = categories.table_4("made-up", captions, {"A": by_category}, {"A": ["collie", "ski"]})
    assert [row.method for row in strongest if row.score] == ["dog, by A: collie", "snow, by A: ski"]
