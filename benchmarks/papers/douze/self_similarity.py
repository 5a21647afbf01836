"""Dense local self-similarity descriptors (Shechtman and Irani)."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SIDE = 160
RADIUS = 20
PATCH = 5  # Also the step between descriptors.
RINGS = (5, 10, RADIUS)
SECTORS = 10
NOISE = PATCH**2 * 36  # The squared difference of two patches that differ by noise alone.


@cache
def _log_polar_bins() -> list[np.ndarray]:
    """The places in the flattened window that each bin holds."""
    along = np.arange(-RADIUS, RADIUS + 1)
    offsets = (along + 1j * along[:, None]).ravel()
    ring = np.digitize(np.abs(offsets), RINGS, right=True)
    sector = np.floor(np.angle(offsets, deg=True) % 360 / (360 / SECTORS))
    # Leave out the nearest patches, which are always alike.
    bins = np.where(np.abs(offsets) < 2, -1, ring * SECTORS + sector)
    return [np.flatnonzero(bins == number) for number in range(len(RINGS) * SECTORS)]


def _squared_differences(grey: np.ndarray) -> np.ndarray:
    """Rows × columns × window × window: between each centre's patch and every patch around it."""
    patches = sliding_window_view(grey.astype(np.float32) - 128, (PATCH, PATCH))
    patches = patches.reshape(*patches.shape[:2], -1)
    energies = (patches**2).sum(axis=2)
    window = 2 * RADIUS + 1
    lefts = np.arange(0, patches.shape[1] - 2 * RADIUS, PATCH)
    rows = []
    for top in range(0, len(patches) - 2 * RADIUS, PATCH):
        centres, band = (top + RADIUS, lefts + RADIUS), slice(top, top + window)
        products = (patches[centres] @ patches[band].reshape(-1, PATCH**2).T).reshape(len(lefts), window, -1)
        around = sliding_window_view(energies[band] - 2 * products, window, axis=2)
        rows.append(around[np.arange(len(lefts)), :, lefts] + energies[centres][:, None, None])
    return np.stack(rows)


def descriptors(grey: np.ndarray) -> np.ndarray:
    """Rows × columns × 30: the best correlation in each log-polar bin, as a share of the best of all."""
    differences = _squared_differences(grey)
    adjacent = differences[..., RADIUS - 1 : RADIUS + 2, RADIUS - 1 : RADIUS + 2].max(axis=(2, 3))
    flat = differences.reshape(*adjacent.shape, -1)
    least = np.stack([flat[..., places].min(axis=2) for places in _log_polar_bins()], axis=2)
    return np.exp((least.min(axis=2, keepdims=True) - least) / np.maximum(adjacent, NOISE)[..., None])
