"""Finds the picture on a page, such as a photo in a screenshot."""

import cv2
import numpy as np

_BLOCK = 12
_LEAST_PAGE = 0.15  # The share of the pixels that a colour needs to count as the page's.
# The picture's least and greatest share of the page. A larger one is found by searching with the whole page.
_SHARES = (0.005, 0.35)


def inset_bounds(pixels: np.ndarray) -> np.ndarray | None:
    """Left, top, right and bottom of the largest patch without the page's colours, as shares of the sides."""
    grid = pixels.shape[1] // _BLOCK, pixels.shape[0] // _BLOCK
    if min(grid) < 10:
        return None
    colours = (pixels[::2, ::2] >> 4).astype(np.int16) @ np.array([256, 16, 1], np.int16)
    of_page = np.bincount(colours.ravel()) >= _LEAST_PAGE * colours.size
    page = cv2.resize(of_page[colours].astype(np.float32), grid, interpolation=cv2.INTER_AREA)
    if page.mean() < 2 * _LEAST_PAGE:
        return None
    others = cv2.morphologyEx((page < 0.1).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    patches = cv2.connectedComponentsWithStats(others)[2][1:]
    if not len(patches):
        return None
    x, y, width, height, _ = patches[patches[:, cv2.CC_STAT_AREA].argmax()]
    if not _SHARES[0] <= width * height / page.size <= _SHARES[1]:
        return None
    # The outer blocks may hold a sliver of the page.
    return np.array([x + 0.3, y + 0.3, x + width - 0.3, y + height - 0.3]) / np.tile(grid, 2)
