"""Fits the projections and codebooks, with a fixed seed."""

from collections.abc import Sequence

import faiss
import numpy as np
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from core.analysers.keypoints.fisher import Mixture
from core.vectors.codebooks import Vocabulary
from core.vectors.quantisers import ProductQuantiser, Projection

SEED = 0


def sample(rows: np.ndarray, count: int) -> np.ndarray:
    return rows[np.sort(np.random.default_rng(SEED).permutation(len(rows))[:count])]


def principal_axes(vectors: np.ndarray, length: int, whitening: float = 0) -> Projection:
    """`whitening` runs from 0 (plain PCA) to 1 (every axis has the same variance)."""
    pca = PCA(length, random_state=SEED).fit(vectors)
    axes = pca.components_.T / pca.explained_variance_ ** (whitening / 2)
    return Projection(pca.mean_.astype(np.float32), axes.astype(np.float32))


def balanced_axes(projection: Projection, parts: int) -> Projection:
    """Reorders the axes into `parts` groups that each have about the same share of the variance."""
    rounds = np.arange(projection.axes.shape[1]).reshape(-1, parts)
    rounds[1::2] = rounds[1::2, ::-1].copy()
    return Projection(projection.mean, projection.axes[:, rounds.T.ravel()])


def codebook(vectors: np.ndarray, words: int) -> np.ndarray:
    means = faiss.Kmeans(
        vectors.shape[1], words, niter=15, seed=SEED, min_points_per_centroid=1, max_points_per_centroid=100
    )
    means.train(np.ascontiguousarray(vectors, np.float32))
    return np.asarray(means.centroids)


def vocabulary(descriptors: Sequence[np.ndarray], words: int) -> Vocabulary:
    return Vocabulary(np.hstack([codebook(descriptor, words) for descriptor in descriptors]))


def product_quantiser(vectors: np.ndarray, parts: int, words: int = 256) -> ProductQuantiser:
    return ProductQuantiser(np.stack([codebook(part, words) for part in np.hsplit(vectors, parts)]))


def short_quantiser(vectors: np.ndarray, parts: int) -> ProductQuantiser:
    """Four bits a part, for the fast scan."""
    return product_quantiser(vectors, parts, words=16)


def fisher_mixture(sift: np.ndarray) -> Mixture:
    projection = principal_axes(sift, 64)
    mixture = GaussianMixture(64, covariance_type="diag", reg_covar=1e-5, tol=0.01, random_state=SEED)
    mixture.fit(projection(sample(sift, 80_000)))
    parameters = mixture.weights_, mixture.means_, mixture.covariances_
    return Mixture(projection, *(parameter.astype(np.float32) for parameter in parameters))
