"""The Fisher vector of a photo's RootSIFT descriptors, for the means alone (Douze et al., section 2.1)."""

from dataclasses import dataclass

import numpy as np

from core.analysers.trained import Trained
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection

FISHER_KEYPOINTS = 1000
FINE_RUN = 8  # Dimensions to a byte of the finer code.


@dataclass(frozen=True)
class Mixture:
    projection: Projection
    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    def __call__(self, sift: np.ndarray) -> np.ndarray:
        x = self.projection(sift)
        precisions = 1 / self.variances
        constants = (
            np.log(self.weights) - (np.log(self.variances) + self.means**2 * precisions).sum(axis=1) / 2
        )
        log_likelihoods = constants + x @ (self.means * precisions).T - x**2 @ precisions.T / 2
        shares = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        gradient = (shares.T @ x - shares.sum(axis=0)[:, None] * self.means) * np.sqrt(
            precisions / self.weights[:, None]
        )
        return unit((np.sign(gradient) * np.sqrt(np.abs(gradient))).ravel())


@dataclass(frozen=True)
class FisherEncoder(Trained):
    """Encodes a Fisher vector as a short code for scanning, and at one bit a dimension for rescoring."""

    FILE = "fisher.npz"

    mixture: Mixture
    mean: np.ndarray
    reduction: Projection
    quantiser: ProductQuantiser
    fine_quantiser: ProductQuantiser  # One codebook, shared by every run of FINE_RUN dimensions.

    def vector(self, sift: np.ndarray) -> np.ndarray:
        """The centred Fisher vector. Unrelated photos then score 0 on average, as do photos without one."""
        return unit(self.mixture(sift) - self.mean) if len(sift) else np.zeros_like(self.mean)

    def fine_code(self, vector: np.ndarray) -> np.ndarray:
        return self.fine_quantiser.encode(vector.reshape(-1, FINE_RUN)).ravel()

    def fine_vectors(self, fine_codes: np.ndarray) -> np.ndarray:
        return self.fine_quantiser.decode(fine_codes.reshape(-1, 1)).reshape(-1, len(self.mean))

    def products(self, vector: np.ndarray, fine_codes: np.ndarray) -> np.ndarray:
        table = vector.reshape(-1, FINE_RUN) @ self.fine_quantiser.centroids[0].T
        return table.take(fine_codes + np.arange(0, table.size, 256)).sum(axis=1)
