"""Trains the region encoder. It needs only the prepared model, which holds the pooling head in floats."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from benchmarks.training import fitting
from benchmarks.training.features import read
from core.analysers.regions.encoder import RegionEncoder
from core.analysers.regions.records import REGION_BYTES
from core.models.siglip.encoders import ImageTower
from core.models.siglip.file_names import graph_file
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser, Projection

_FLICKR_PHOTOS = 800
_TOKENS = 40_000
_RIDGE = 30
_DIMENSIONS = 8 * REGION_BYTES
_PLAIN_ERROR = 0.5  # How much the plain error counts, beside the error in the concepts' scores.


def pooling_head(model: Path) -> Callable[[np.ndarray], np.ndarray]:
    """The head as it acts on one token alone, which gets all of its attention."""
    graph = onnx.load(model / graph_file("image", "float")).graph
    arrays = {array.name: numpy_helper.to_array(array) for array in graph.initializer}
    reader = {name: node for node in graph.node for name in node.input}

    def affine(layer: str, x: np.ndarray) -> np.ndarray:
        name = f"vision_model.head.{layer}"
        weight, bias = arrays[name], arrays[reader[reader[name].output[0]].input[1]]
        return x @ (np.hstack(list(weight)) if weight.ndim == 3 else weight) + bias.ravel()

    def head(tokens: np.ndarray) -> np.ndarray:
        x = affine("attention.out_proj", affine("values", tokens))
        gain, bias = (arrays[f"vision_model.head.layernorm.{part}"] for part in ("gain", "bias"))
        normal = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-6)
        hidden = affine("mlp.fc1", normal * gain + bias)
        gelu = hidden / 2 * (1 + np.tanh(0.7978846 * hidden * (1 + 0.044715 * hidden**2)))
        return unit(x + affine("mlp.fc2", gelu))

    return head


def last_tokens(tower: ImageTower, photos: Sequence[Path]) -> np.ndarray:
    """Of some of the Flickr photos, and of every other picture from the packages."""
    flickr = sorted(path for path in photos if path.parent.name == "train")
    chosen = flickr[:_FLICKR_PHOTOS] + sorted(set(photos) - set(flickr))[::2]
    outputs = (tower.finish(tower.tokens(read(path))) for path in chosen)
    return np.stack([output.last_tokens.astype(np.float16) for output in outputs])


def _linear_head(tokens: np.ndarray, model: Path) -> tuple[np.ndarray, np.ndarray]:
    """Weights and a bias, by ridge regression."""
    head = pooling_head(model)
    wanted = np.concatenate([head(some) for some in np.array_split(tokens, 20)])
    mean = tokens.mean(axis=0)
    centred = tokens - mean
    weights = np.linalg.solve(centred.T @ centred + _RIDGE * np.eye(len(mean)), centred.T @ wanted)
    return weights.astype(np.float32), (wanted.mean(axis=0) - mean @ weights).astype(np.float32)


def region_encoder(photos: np.ndarray, concepts: np.ndarray, model: Path) -> RegionEncoder:
    """`photos` holds each one's last tokens."""
    tokens = fitting.sample(photos.reshape(-1, photos.shape[-1]), _TOKENS).astype(np.float32)
    head, bias = _linear_head(tokens, model)
    embeddings = unit(tokens @ head + bias)
    variances, directions = np.linalg.eigh(np.cov(concepts.T))
    importance = directions * np.sqrt(variances / variances.mean() + _PLAIN_ERROR)
    importance = importance.astype(np.float32)
    principal = fitting.balanced_axes(
        fitting.principal_axes(embeddings @ importance, _DIMENSIONS), REGION_BYTES
    ).axes
    reduction = Projection(embeddings.mean(axis=0), importance @ principal)
    expansion, spreads = principal.T @ np.linalg.inv(importance), reduction(embeddings).std(axis=0)
    encoder = RegionEncoder(head, bias, reduction, expansion, spreads, ProductQuantiser(np.empty(0)))
    vectors = np.stack([encoder.regions(photo.astype(np.float32))[0] for photo in photos])
    residuals = unit(vectors - vectors.mean(axis=1, keepdims=True)).reshape(-1, _DIMENSIONS)
    return replace(encoder, quantiser=fitting.product_quantiser(residuals, REGION_BYTES))
