"""Learns the whitening of face embeddings: python -m benchmarks.training.faces"""

import numpy as np

from benchmarks.datasets import photos_in
from benchmarks.model import face_models
from benchmarks.options import DATA
from benchmarks.training.train import ship
from core.analysers.faces.encode import FaceReader
from core.analysers.faces.records import FaceEncoder
from core.media.decode import decode
from core.models.registry import FACE_MODELS
from core.vectors.normalise import unit
from core.vectors.quantisers import Projection


def face_encoder(outputs: np.ndarray) -> FaceEncoder:
    """Adding the mean variance to each direction's keeps the weak directions from being blown up."""
    vectors = unit(outputs)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    # Turning back after scaling spreads the variance over all dimensions, which suits 8 bits and signs.
    whitening = axes / np.sqrt(variances + variances.mean()) @ axes.T
    return FaceEncoder(Projection(vectors.mean(axis=0), whitening))


if __name__ == "__main__":
    reader = FaceReader(face_models().path(FACE_MODELS))
    ship(face_encoder(np.concatenate([reader.raw(decode(path))[1] for path in photos_in(DATA / "train")])))
