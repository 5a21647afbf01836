"""Trains each encoder that ships."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.linalg import block_diag

from benchmarks.training import fitting
from core.analysers.embedding import records as embedding_records
from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.embedding.patches import PatchEncoder, centred
from core.analysers.keypoints import records as keypoint_records
from core.analysers.keypoints.detection import Keypoints
from core.analysers.keypoints.fisher import FINE_RUN, FisherEncoder
from core.analysers.keypoints.global_descriptors import LookEncoder, look
from core.analysers.keypoints.keypoint_codes import CODE_BYTES, PART, KeypointEncoder
from core.analysers.keypoints.local_descriptors import DESCRIPTORS
from core.models.siglip.encoders import GRID
from core.vectors.normalise import unit
from core.vectors.postings import CELL_BITS
from core.vectors.quantisers import Projection

# For each descriptor: its bytes of the code, and its weight.
Mix = Mapping[str, tuple[int, float]]
DEFAULT_MIX: Mix = {"sift": (6, 1.0), "colour": (2, 1.5)}


def attribute_encoder(
    names: Mapping[str, bool], concepts: np.ndarray, embeddings: np.ndarray
) -> AttributeEncoder:
    scores = embeddings @ concepts.T
    mean, spread = scores.mean(axis=0), scores.std(axis=0)
    whitened = fitting.principal_axes((scores - mean) / spread, 256, whitening=1)
    whitening = Projection(embeddings.mean(axis=0), (concepts.T / spread) @ whitened.axes)
    whitening = fitting.balanced_axes(whitening, embedding_records.SUBJECT_PARTS)
    plain_axes = fitting.balanced_axes(fitting.principal_axes(embeddings, 768), embedding_records.PLAIN_PARTS)
    return AttributeEncoder(
        np.array(list(names)),
        np.array(list(names.values())),
        concepts,
        (mean - mean.mean()) / 3,
        whitening,
        fitting.short_quantiser(unit(whitening(embeddings)), embedding_records.SUBJECT_PARTS),
        plain_axes,
        fitting.short_quantiser(plain_axes(embeddings), embedding_records.PLAIN_PARTS),
    )


def _tokens_at(grids: np.ndarray, photos: np.ndarray, points: np.ndarray) -> np.ndarray:
    corner = np.minimum(points.astype(int), GRID - 2)
    tokens = np.zeros((len(points), grids.shape[-1]), np.float32)
    for step in np.ndindex(2, 2):
        x, y = (corner + step).T
        tokens += grids[photos, y * GRID + x] * (1 - np.abs(corner + step - points)).prod(
            axis=1, keepdims=True
        )
    return unit(tokens)


def patch_encoder(tokens: np.ndarray, pairs: np.ndarray) -> PatchEncoder:
    """Whitens what differs between two views of one spot, then keeps the axes on which spots differ most."""
    means = np.asarray(sum(unit(photo.astype(np.float32)) for photo in tokens)) / len(tokens)
    grids = centred(tokens[:800].astype(np.float32), means)
    views = centred(pairs["token"].astype(np.float32), means[pairs["place"]])
    noise = np.cov((_tokens_at(grids, pairs["photo"], pairs["point"]) - views).T)
    variances, directions = np.linalg.eigh(noise)
    steady = (directions / np.sqrt(variances + 0.1 * variances.mean())).astype(np.float32)
    some = fitting.sample(grids.reshape(-1, grids.shape[-1]), 60_000)
    reduction = fitting.balanced_axes(
        fitting.principal_axes(some @ steady, 192, whitening=0.5), embedding_records.PATCH_BYTES
    )
    axes = steady @ reduction.axes
    vectors = unit(some @ axes)
    vocabulary = fitting.vocabulary(PatchEncoder.descriptors(vectors), 256)
    return PatchEncoder(
        means, axes, fitting.product_quantiser(vectors, embedding_records.PATCH_BYTES), vocabulary
    )


def fisher_encoder(photos: Sequence[Keypoints]) -> FisherEncoder:
    photos = [keypoints for keypoints in photos if len(keypoints) >= 50]
    mixture = fitting.fisher_mixture(
        np.concatenate([fitting.sample(keypoints.sift, 80) for keypoints in photos])
    )
    whole = np.stack([mixture(keypoints.sift) for keypoints in photos])
    # PCA in 4,096 dimensions wants more vectors than there are photos, so each half of a photo gives one too.
    halves = [
        mixture(keypoints.sift[half])
        for keypoints in photos
        for half in np.array_split(np.argsort(keypoints.points[:, 1]), 2)
    ]
    mean = whole.mean(axis=0)
    vectors = unit(np.concatenate([whole, halves]) - mean)
    reduction = fitting.balanced_axes(fitting.principal_axes(vectors, 256), keypoint_records.FISHER_PARTS)
    quantiser = fitting.short_quantiser(reduction(vectors), keypoint_records.FISHER_PARTS)
    fine_quantiser = fitting.product_quantiser(vectors[:300].reshape(-1, FINE_RUN), 1)
    return FisherEncoder(mixture, mean, reduction, quantiser, fine_quantiser)


def keypoint_encoder(photos: Sequence[Keypoints], mix: Mix = DEFAULT_MIX) -> KeypointEncoder:
    chosen = [
        keypoints[fitting.sample(np.arange(len(keypoints[: keypoint_records.STORED_KEYPOINTS])), 100)]
        for keypoints in photos
    ]
    projections, reduced = [], []
    for name, (code_bytes, weight) in mix.items():
        descriptors = np.concatenate([DESCRIPTORS[name](keypoints) for keypoints in chosen])
        pca = fitting.balanced_axes(fitting.principal_axes(descriptors, code_bytes * PART), code_bytes)
        projections.append(
            Projection(pca.mean, pca.axes * (weight / np.sqrt(pca(descriptors).var(axis=0).sum())))
        )
        reduced.append(projections[-1](descriptors))
    quantiser = fitting.product_quantiser(np.hstack(reduced), CODE_BYTES)
    return KeypointEncoder(
        np.array(list(mix)),
        np.cumsum([part.shape[1] for part in reduced]),
        np.concatenate([projection.mean for projection in projections]),
        block_diag(*(projection.axes for projection in projections)),
        quantiser,
        fitting.vocabulary(reduced, min(1024, int(2 ** (CELL_BITS / len(mix))))),
        quantiser.encode(fitting.sample(np.hstack(reduced), 6000)),
    )


def look_encoder(photos: Sequence[Keypoints]) -> LookEncoder:
    looks = np.stack([look(keypoints.pixels) for keypoints in photos])
    reduction = fitting.balanced_axes(
        fitting.principal_axes(looks, keypoint_records.LOOK_PARTS, 0.5), keypoint_records.LOOK_PARTS
    )
    return LookEncoder(
        reduction, fitting.short_quantiser(unit(reduction(looks)), keypoint_records.LOOK_PARTS)
    )
