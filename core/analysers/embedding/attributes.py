"""A photo's scores for named concepts, and the attribute vector made of them (Douze et al., section 2.2)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysers.embedding.records import PACKED_EMBEDDING
from core.analysers.trained import Trained
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection

STRONGEST = 5
_FITTING = 30
_CONSIDERED = 150
_EVERYDAY_BONUS = 0.02
_SIMILARITY_PENALTY = 0.045


@dataclass(frozen=True)
class AttributeEncoder(Trained):
    FILE = "attributes.npz"

    names: np.ndarray
    everyday: np.ndarray  # Whether each name is an everyday word, such as "dog" or "grass".
    concepts: np.ndarray  # The text embedding of each name.
    biases: np.ndarray  # Each name's average score over all photos.
    whitening: Projection  # Scoring, centring, scaling and whitening are all linear, so they are one matrix.
    quantiser: ProductQuantiser
    plain_axes: Projection  # Words are compared with the plain embedding, which has a short code too.
    plain_quantiser: ProductQuantiser

    @cached_property
    def average_concept(self) -> np.ndarray:
        return self.concepts.mean(axis=0)

    def vectors(self, embeddings: np.ndarray) -> np.ndarray:
        return unit(self.whitening(embeddings))

    def packed(self, embeddings: np.ndarray) -> np.ndarray:
        """Packs each embedding's difference from the average photo into a byte a dimension, with a scale."""
        centred = embeddings - self.plain_axes.mean
        packed = np.empty(centred.shape[:-1], PACKED_EMBEDDING)
        packed["scale"] = np.abs(centred).max(axis=-1) / 127
        packed["values"] = np.rint(centred / packed["scale"][..., None])
        return packed

    def unpacked(self, packed: np.ndarray) -> np.ndarray:
        return packed["values"] * packed["scale"][:, None] + self.plain_axes.mean

    def products(self, packed: np.ndarray, vector: np.ndarray) -> np.ndarray:
        return np.einsum("ij,j", packed["values"], vector) * packed["scale"] + self.plain_axes.mean @ vector

    def summary(self, embedding: np.ndarray) -> tuple[np.ndarray, float]:
        """Returns the photo's strongest concepts, and the mean score of its best 30."""
        scores = self.concepts @ embedding
        return self._strongest(scores), float(self.level(scores))

    @staticmethod
    def level(scores: np.ndarray) -> np.ndarray:
        return np.partition(scores, -_FITTING)[..., -_FITTING:].mean(axis=-1)

    def _strongest(self, scores: np.ndarray) -> np.ndarray:
        """Picks the strongest concepts, penalising those that are similar to one already picked.

        Otherwise a photo of a deer would get five kinds of deer.
        """
        scores = scores - self.biases + _EVERYDAY_BONUS * self.everyday
        considered = np.argsort(-scores)[:_CONSIDERED]
        meanings = unit(self.concepts[considered] - self.average_concept)
        penalty = _SIMILARITY_PENALTY * (meanings @ meanings.T) * np.where(self.everyday[considered], 0.4, 1)
        np.fill_diagonal(penalty, np.inf)
        chosen = [0]
        while len(chosen) < STRONGEST:
            chosen.append(int((scores[considered] - penalty[chosen].max(axis=0, initial=0)).argmax()))
        return considered[chosen]
