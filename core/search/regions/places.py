"""Converts between rectangles and the grid of patches. Bounds are shares of the photo's sides."""

import math

import numpy as np

from core.analysers.regions.records import PATCHES
from core.media.box import Box
from core.storage.snapshot import Snapshot

_GRID = math.isqrt(PATCHES)
_OUTLINED_FROM = 0.6  # Of the way from a photo's median region to its best.
BOX_SPREAD = 0.45  # A box's corners hold background, so its middle counts most.
MOST_OUTLINED_AREA = 0.25  # A larger match for words is the photo's subject, and needs no pointing out.
WHOLE_PICTURE = np.array([0.0, 0, 1, 1])


def centrality(bounds: np.ndarray, spread: float, columns: int = _GRID, rows: int = _GRID) -> np.ndarray:
    """Weights each patch by how central it is within the bounds. `spread` is in half sides."""

    def along(low: float, high: float, patches: int) -> np.ndarray:
        edges = (2 * np.linspace(0, 1, patches + 1) - low - high) / (high - low)
        clipped = np.clip(edges, -1, 1)
        covered = np.diff(clipped) / np.diff(edges)
        return covered * np.exp(-(((clipped[1:] + clipped[:-1]) / 2 / spread) ** 2) / 2)

    left, top, right, bottom = bounds
    return np.outer(along(top, bottom, rows), along(left, right, columns)).ravel().astype(np.float32)


def outlines(records: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The bounds of each photo's best match: of the well-scoring patches that touch its strongest spot."""
    by_patch = np.take_along_axis(scores, records["region_of_patch"].astype(np.intp), axis=1)
    ordered = np.sort(scores, axis=1)
    usual, best = ordered[:, scores.shape[1] // 2, None], ordered[:, -1:]
    excess = (by_patch - usual - _OUTLINED_FROM * (best - usual)).reshape(-1, _GRID, _GRID)
    good = excess >= 0
    # A merged token may hold a stray patch far away, so start where good patches lie together.
    strength = np.where(good, _around(np.maximum(excess, 0)), -1)
    inside = strength == strength.max(axis=(1, 2), keepdims=True)
    while ((grown := good & _around(inside)) != inside).any():
        inside = grown
    spans = inside.any(axis=1), inside.any(axis=2)
    starts, ends = ([span[:, ::step].argmax(axis=1) for span in spans] for step in (1, -1))
    return np.column_stack([*starts, *(_GRID - end for end in ends)]) / _GRID


def _around(grids: np.ndarray) -> np.ndarray:
    """Sums each patch with its eight neighbours. For booleans that is their "or"."""
    rows = grids.copy()
    rows[:, 1:] += grids[:, :-1]
    rows[:, :-1] += grids[:, 1:]
    sums = rows.copy()
    sums[:, :, 1:] += rows[:, :, :-1]
    sums[:, :, :-1] += rows[:, :, 1:]
    return sums


def boxes_of(
    snapshot: Snapshot, rows: np.ndarray, bounds: np.ndarray, most_area: float = 1
) -> dict[int, Box]:
    """In pixels, by row. Bounds that cover more than `most_area` of their photo are left out."""
    bounds = np.clip(bounds, 0, 1)
    kept = (bounds[:, 2:] - bounds[:, :2]).prod(axis=1) <= most_area
    sizes = np.column_stack([snapshot.widths[rows], snapshot.heights[rows]])
    pixels = np.rint(bounds * np.tile(sizes, 2)).astype(int)
    pixels[:, 2:] -= pixels[:, :2]
    return dict(zip(rows[kept].tolist(), map(Box._make, pixels[kept].tolist()), strict=True))
