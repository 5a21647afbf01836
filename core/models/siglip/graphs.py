"""SigLIP 2's two towers as graphs. Each takes one input at a time, so no result depends on a batch."""

from collections.abc import Callable, Mapping

import numpy as np
from onnx import TensorProto

from core.models.siglip.dense_layers import Layers

WIDTH = 768
_HEADS = 12
_BLOCKS = 12
_PATCH_BLOCKS = 7  # Patch tokens are taken as they enter this block.

# Tokens merged away in each block. Merging starts after the patch tokens are taken, and saves a seventh of
# the work.
MERGES = {7: 36, 8: 26, 9: 16, 10: 10}


def _ints(*values: int) -> np.ndarray:
    return np.array(values, np.int64)


def _attend(layers: Layers, block: str, x: str, sizes: str | None = None) -> tuple[str, str, str]:
    """Returns the new tokens, the keys and the attention. A merged token is weighted by its size."""
    op = layers.graph.op
    projected = layers.dense(f"{block}.self_attn.qkv", x, norm=f"{block}.layer_norm1")
    heads = op("Transpose", op("Reshape", projected, _ints(-1, 3 * _HEADS, WIDTH // _HEADS)), perm=[1, 0, 2])
    query, keys, values = (op("Slice", heads, _ints(i * _HEADS), _ints((i + 1) * _HEADS)) for i in range(3))
    logits = op(
        "Mul", op("MatMul", query, op("Transpose", keys, perm=[0, 2, 1])), np.array(1 / 8, np.float32)
    )
    if sizes:
        logits = op("Add", logits, op("Log", op("Transpose", sizes)))
    attention = op("Softmax", logits)
    mixed = op("Reshape", op("Transpose", op("MatMul", attention, values), perm=[1, 0, 2]), _ints(-1, WIDTH))
    return op("Add", x, layers.dense(f"{block}.self_attn.out_proj", mixed)), keys, attention


def _feed_forward(layers: Layers, block: str, x: str) -> str:
    op = layers.graph.op
    hidden = op("FastGelu", layers.dense(f"{block}.mlp.fc1", x, norm=f"{block}.layer_norm2"))
    return op("Add", x, layers.dense(f"{block}.mlp.fc2", hidden))


def _merge(layers: Layers, x: str, sizes: str, keys: str, attention: str, count: int) -> tuple[str, str]:
    """Merges `count` even tokens into odd ones: those most alike, smallest and least attended to."""
    op = layers.graph.op
    end = np.iinfo(np.int64).max

    def halves(rows: str) -> tuple[str, str]:
        even, odd = (op("Slice", rows, _ints(start), _ints(end), _ints(0), _ints(2)) for start in (0, 1))
        return even, odd

    def pairwise_sum(column: str) -> str:
        even, odd = halves(column)
        return op("Add", even, op("Transpose", odd))

    one = np.array([1], np.float32)
    even_keys, odd_keys = halves(op("LpNormalization", op("ReduceMean", keys, _ints(0), keepdims=0)))
    distance = op("Sub", one, op("MatMul", even_keys, op("Transpose", odd_keys)))
    received = op("MatMul", op("Transpose", op("ReduceSum", attention, _ints(0), keepdims=0)), sizes)
    cost = op("Mul", distance, pairwise_sum(op("Div", received, sizes)))
    cost = op("Div", cost, pairwise_sum(op("Reciprocal", sizes)))

    order = layers.graph.argsort(op("ReduceMin", cost, _ints(1), keepdims=0))
    merged, kept = op("Slice", order, _ints(0), _ints(count)), op("Slice", order, _ints(count), _ints(end))
    even, odd = halves(op("Concat", op("Mul", x, sizes), sizes, axis=1))
    targets = op("Gather", op("ArgMin", cost, axis=1), merged)
    odd = op("ScatterND", odd, targets, op("Gather", even, merged), reduction="add")
    sums = op("Concat", op("Gather", even, kept), odd, axis=0)
    sizes = op("Slice", sums, _ints(WIDTH), _ints(end), _ints(1))
    return op("Div", op("Slice", sums, _ints(0), _ints(WIDTH), _ints(1)), sizes), sizes


def _pool(layers: Layers, x: str, sizes: str) -> str:
    """Attention with one fixed probe, so keys fold into the probe and values are projected after pooling."""
    graph, op, head = layers.graph, layers.graph.op, "vision_model.head"
    weights = layers.tensors(f"{head}.attention.in_proj_weight").reshape(3, _HEADS, -1, WIDTH)
    biases = layers.tensors(f"{head}.attention.in_proj_bias").reshape(3, _HEADS, -1)
    probe = weights[0] @ layers.tensors(f"{head}.probe").ravel() + biases[0]
    folded = graph.weight(f"{head}.probe", np.einsum("hd,hdw->wh", probe / 8, weights[1]))
    x = layers.norm("vision_model.post_layernorm", x)
    attention = op("Softmax", op("Transpose", op("Add", op("MatMul", x, folded), op("Log", sizes))))
    pooled = op("Unsqueeze", op("MatMul", attention, x), _ints(1))
    values = layers.affine(f"{head}.values", pooled, weights[2].transpose(0, 2, 1), biases[2][:, None])
    x = layers.exact(f"{head}.attention.out_proj", op("Reshape", values, _ints(1, WIDTH)))
    hidden = op("FastGelu", layers.exact(f"{head}.mlp.fc1", layers.norm(f"{head}.layernorm", x)))
    return op("Add", x, layers.exact(f"{head}.mlp.fc2", hidden))


def build_patches(layers: Layers) -> None:
    """Any number of 16 × 16 patches, and their places on the 14 × 14 grid, become patch tokens."""
    graph, name = layers.graph, "vision_model.embeddings"
    kernel = layers.tensors(f"{name}.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    pixels = graph.input("pixels", ["patches", len(kernel)])
    x = layers.affine(f"{name}.kernel", pixels, kernel, layers.tensors(f"{name}.patch_embedding.bias"))
    table = graph.weight(f"{name}.places", layers.tensors(f"{name}.position_embedding.weight"))
    x = graph.op("Add", x, graph.op("Gather", table, graph.input("places", ["patches"], TensorProto.INT64)))
    for number in range(_PATCH_BLOCKS):
        block = f"vision_model.encoder.layers.{number}"
        x = _feed_forward(layers, block, _attend(layers, block, x)[0])
    graph.output("output", x)


def build_image(layers: Layers, merges: Mapping[int, int] = MERGES) -> None:
    """A photo's patch tokens become its embedding."""
    graph = layers.graph
    x = graph.input("tokens", [196, WIDTH])
    sizes = graph.op("Identity", np.ones((196, 1), np.float32))
    for number in range(_PATCH_BLOCKS, _BLOCKS):
        block = f"vision_model.encoder.layers.{number}"
        any_merged = any(earlier < number for earlier in merges)
        x, keys, attention = _attend(layers, block, x, sizes if any_merged else None)
        if number in merges:
            x, sizes = _merge(layers, x, sizes, keys, attention, merges[number])
        x = _feed_forward(layers, block, x)
    graph.output("output", graph.op("LpNormalization", _pool(layers, x, sizes)))


def build_text(layers: Layers) -> None:
    """64 rows of the token table become the text's embedding."""
    graph = layers.graph
    places = graph.weight(
        "text_model.places", layers.tensors("text_model.embeddings.position_embedding.weight")
    )
    x = graph.op("Add", graph.input("tokens", [64, WIDTH]), places)
    for number in range(_BLOCKS):
        block = f"text_model.encoder.layers.{number}"
        x = _attend(layers, block, x)[0]
        if number == _BLOCKS - 1:
            x = graph.op("Gather", x, _ints(63))  # Only the last position is pooled.
        x = _feed_forward(layers, block, x)
    x = layers.exact("text_model.head", layers.norm("text_model.final_layer_norm", x))
    graph.output("output", graph.op("LpNormalization", x))


BUILDERS: dict[str, Callable[[Layers], None]] = {
    "patches": build_patches,
    "image": build_image,
    "text": build_text,
}
