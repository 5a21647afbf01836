"""Turns the network's last tokens into region embeddings, which can be compared with words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.regions.records import LOCAL_ATTRIBUTES, REGION_COUNT, REGION_RECORD, STRENGTHS
from core.analysers.trained import Trained
from core.vectors.codebooks import squared_distances
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection

LEVEL_STEP = 0.001  # In cosines.
STRENGTH_STEP = 0.012
GAIN_STEP = 0.01
LENGTH_STEP = 0.03
_PLAINLY_SEEN = 13


def complete_linkage(vectors: np.ndarray, count: int) -> np.ndarray:
    """Groups the vectors into `count` tight clusters, and returns each one's cluster."""
    distances, clusters = squared_distances(vectors, vectors), np.arange(len(vectors))
    np.fill_diagonal(distances, np.inf)
    for _ in range(len(vectors) - count):
        kept, joined = divmod(int(distances.argmin()), len(vectors))
        distances[kept] = distances[:, kept] = np.maximum(distances[kept], distances[joined])
        distances[joined] = distances[:, joined] = np.inf
        clusters[clusters == joined] = kept
    return np.unique(clusters, return_inverse=True)[1]


@dataclass(frozen=True)
class RegionEncoder(Trained):
    FILE = "regions.npz"

    head: np.ndarray  # The linear map that best imitates the pooling head on a single token.
    head_bias: np.ndarray
    reduction: Projection  # Gives most room to the directions in which texts differ.
    expansion: np.ndarray  # Undoes the reduction.
    spreads: np.ndarray  # The standard deviation of each reduced dimension.
    quantiser: ProductQuantiser

    @cached_property
    def concepts(self) -> np.ndarray:
        return self.text_weights(AttributeEncoder.shipped().concepts)[0]

    @cached_property
    def concept_slopes(self) -> np.ndarray:
        """Times any weights, it gives how their product with a region rises with each concept's score."""
        covariances = self.concepts * self.spreads**2
        return covariances / (covariances * self.concepts).sum(axis=1, keepdims=True)

    @cached_property
    def whitening(self) -> np.ndarray:
        """Scales reduced vectors for comparing pictures, so that what most regions share counts less."""
        return self.spreads**-0.5

    def text_weights(self, embeddings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weights on a reduced vector and a bias, which give how far a text beats the average concept."""
        centred = embeddings - AttributeEncoder.shipped().average_concept
        return centred @ self.expansion.T, centred @ self.reduction.mean

    def whitened(self, vectors: np.ndarray) -> np.ndarray:
        return unit(vectors * self.whitening)

    def products(self, records: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Of each photo's regions with weights on the reduced vector."""
        parts = self.quantiser.products_with(weights, records["codes"]) * records["gains"] * GAIN_STEP
        return parts[:, :-1] + parts[:, -1:]

    def cosines(self, records: np.ndarray, whitened: np.ndarray) -> np.ndarray:
        """Of each photo's regions with a whitened vector."""
        return self.products(records, whitened * self.whitening) / records["lengths"] / LENGTH_STEP

    def token_embeddings(self, last_tokens: np.ndarray) -> np.ndarray:
        return unit(last_tokens @ self.head + self.head_bias)

    def regions(self, last_tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Merges the most alike tokens. Returns each region's reduced vector, and each token's region."""
        embeddings = self.token_embeddings(last_tokens)
        reduced = embeddings @ self.reduction.axes
        region_of_token = complete_linkage(reduced, REGION_COUNT)
        members = (region_of_token == np.arange(REGION_COUNT)[:, None]).astype(np.float32)
        lengths = np.linalg.norm(members @ embeddings, axis=1, keepdims=True)
        return members @ reduced / lengths - self.reduction.mean @ self.reduction.axes, region_of_token

    def record(self, last_tokens: np.ndarray, token_of_patch: np.ndarray) -> np.ndarray:
        vectors, region_of_token = self.regions(last_tokens)
        scores = vectors @ self.concepts.T
        record = np.zeros((), REGION_RECORD)
        codes, gains = record["codes"], record["gains"]
        codes[-1:], gains[-1:] = self._encode(vectors.mean(axis=0, keepdims=True))
        codes[:-1], gains[:-1] = self._encode(vectors - self._decode(codes[-1:], gains[-1:]))
        record["lengths"] = _byte(np.linalg.norm(vectors * self.whitening, axis=1), LENGTH_STEP)
        record["levels"] = _byte(AttributeEncoder.level(scores), LEVEL_STEP)
        record["region_of_patch"] = region_of_token[token_of_patch]
        attributes = _local_attributes(scores)
        record["attributes"][: len(attributes)] = attributes
        return record

    def vectors(self, record: np.ndarray) -> np.ndarray:
        """The reduced vectors of one photo's regions."""
        parts = self._decode(record["codes"], record["gains"])
        return parts[:-1] + parts[-1]

    @staticmethod
    def plainly_seen(record: np.ndarray) -> np.ndarray:
        """The everyday concepts that some region clearly has, the strongest first."""
        concepts, strengths = np.divmod(record["attributes"], STRENGTHS)
        return concepts[(strengths >= _PLAINLY_SEEN) & AttributeEncoder.shipped().everyday[concepts]]

    def _encode(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A codebook shortens rare vectors. The gain restores each one's product with itself."""
        directions = unit(vectors)
        codes = self.quantiser.encode(directions)
        kept = np.maximum((self.quantiser.decode(codes) * directions).sum(axis=1), 0.1)
        return codes, _byte(np.linalg.norm(vectors, axis=1) / kept, GAIN_STEP)

    def _decode(self, codes: np.ndarray, gains: np.ndarray) -> np.ndarray:
        return self.quantiser.decode(codes) * (np.float32(GAIN_STEP) * gains[:, None])


def _byte(values: np.ndarray, step: float) -> np.ndarray:
    return np.clip(np.rint(values / step), 1, 255).astype(np.uint8)


def _local_attributes(scores: np.ndarray) -> np.ndarray:
    """Each region's best concept: the strongest of them, and each concept once."""
    concepts, best = scores.argmax(axis=1), scores.max(axis=1)
    order = np.argsort(-best)
    chosen = order[np.sort(np.unique(concepts[order], return_index=True)[1])[:LOCAL_ATTRIBUTES]]
    return concepts[chosen] * STRENGTHS + np.clip(np.rint(best[chosen] / STRENGTH_STEP), 1, STRENGTHS - 1)
