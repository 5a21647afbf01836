"""The paper's attribute classifiers: one SVM for each concept, on the mean of χ²-RBF kernels."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from core.analysers.embedding.attributes import AttributeEncoder
from core.search.words.cut_off import margins, scores_and_leads

LEAST_CONCEPTS = 256
_LEAST_SURE = 5
_POSITIVES = (20, 150)
_PENALTIES = (0.3, 3, 30)
_FOLDS = 3


def chi_squared(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Σ (x - y)² / (x + y) between all histograms, each first scaled to a sum of 1.

    That is Σx + Σy - 4 Σ 1 / (1/x + 1/y), whose last sum needs only the bins in which x is not empty.
    """
    ours, theirs = (h / np.maximum(h.sum(axis=1, keepdims=True), np.float32(1e-12)) for h in (ours, theirs))
    with np.errstate(divide="ignore", over="ignore"):
        our_inverses, their_inverses = 1 / ours, np.ascontiguousarray(1 / theirs.T)
    harmonic = np.empty((len(ours), len(theirs)), np.float32)
    for row, inverses in zip(harmonic, our_inverses, strict=True):
        bins = np.flatnonzero(np.isfinite(inverses))
        terms = their_inverses[bins]
        terms += inverses[bins, None]
        row[:] = np.reciprocal(terms, out=terms).sum(axis=0)
    return np.maximum(ours.sum(axis=1)[:, None] + theirs.sum(axis=1) - 4 * harmonic, 0)


def mean_kernel(channels: Sequence[np.ndarray], training: Sequence[np.ndarray]) -> np.ndarray:
    """Photos × training photos. A channel's width is the mean distance among some training photos."""
    kernels = (
        np.exp(-chi_squared(ours, theirs) / chi_squared(theirs[:50], theirs[50:]).mean())
        for ours, theirs in zip(channels, training, strict=True)
    )
    return np.asarray(sum(kernels)) / len(channels)


def examples(embeddings: np.ndarray) -> dict[int, np.ndarray]:
    """Each concept's best matches in the app's word search, if it has a few sure ones."""
    encoder = AttributeEncoder.shipped()
    levels = np.array([encoder.summary(embedding)[1] for embedding in embeddings])
    searches = encoder.concepts @ embeddings.T
    above_cut = np.stack(
        [margins(*scores_and_leads(cosines, levels), len(embeddings)) for cosines in searches]
    )
    sure = (above_cut > 0).sum(axis=1)
    supported = np.argsort(-sure, kind="stable")[: max(LEAST_CONCEPTS, np.count_nonzero(sure >= _LEAST_SURE))]
    return {
        concept: np.argsort(-above_cut[concept])[: np.clip(sure[concept], *_POSITIVES)]
        for concept in sorted(supported)
    }


def _fit(kernel: np.ndarray, labels: np.ndarray, penalty: float) -> SVC:
    return SVC(kernel="precomputed", C=penalty, class_weight="balanced").fit(kernel, labels)


def _cross_validation_error(kernel: np.ndarray, labels: np.ndarray, penalty: float) -> float:
    """The share of pairs in which a negative outscores a positive. An attribute has no threshold."""
    errors = []
    for seen, held in StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(kernel, labels):
        svm = _fit(kernel[np.ix_(seen, seen)], labels[seen], penalty)
        scores = kernel[np.ix_(held, seen[svm.support_])] @ svm.dual_coef_[0]
        errors.append((scores[labels[held], None] <= scores[~labels[held]]).mean())
    return float(np.mean(errors))


def classifiers(kernel: np.ndarray, positives: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Weights (training photos × concepts), biases and cross-validation errors.

    A concept's negatives are one random photo of each other concept, unless that is among its positives.
    """
    random = np.random.default_rng(0)
    weights = np.zeros((len(kernel), len(positives)), np.float32)
    biases, errors = np.zeros((2, len(positives)), np.float32)
    sizes = np.array([len(rows) for rows in positives])
    starts, pooled = np.cumsum(sizes) - sizes, np.concatenate(positives)
    for concept, right in enumerate(positives):
        rows = np.concatenate([right, np.setdiff1d(pooled[starts + random.integers(sizes)], right)])
        own, labels = kernel[np.ix_(rows, rows)].astype(float), np.arange(len(rows)) < len(right)
        errors[concept], penalty = min((_cross_validation_error(own, labels, c), c) for c in _PENALTIES)
        svm = _fit(own, labels, penalty)
        weights[rows[svm.support_], concept], biases[concept] = svm.dual_coef_[0], svm.intercept_[0]
    return [weights, biases, errors]
