"""Lines up two unturned copies of a picture, to a fraction of a pixel."""

from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image

_KEYPOINT_PIXELS = 300_000
_REFINING_PIXELS = (20_000, 300_000, 1_500_000)
_LEAST_MATCHES = 6
_LEAST_SIDE = 16

WHOLE = np.array([0.0, 0.0, 1.0, 1.0])


def placements(first: Image.Image, second: Image.Image) -> Iterator[np.ndarray]:
    """Where the second may lie on the first, the cheapest guess first.

    Each is its left, top, right and bottom, as shares of the first's sides.
    """
    if _is_unstretched(first, second, WHOLE):
        yield WHOLE
    for guess in (_by_keypoints, lambda *_: WHOLE):
        edges = guess(first, second)
        for pixels in _REFINING_PIXELS:
            edges = None if edges is None else _refined(first, second, edges, pixels)
        if edges is not None and _is_unstretched(first, second, edges):
            yield edges
            return


def zoom(first: Image.Image, second: Image.Image, edges: np.ndarray) -> float:
    """The first's pixels to one of the second's, along a side."""
    return float(np.prod((edges[2:] - edges[:2]) * first.size / second.size) ** 0.5)


def inverse(edges: np.ndarray) -> np.ndarray:
    """Where the first lies on the second."""
    return (WHOLE - np.tile(edges[:2], 2)) / np.tile(edges[2:] - edges[:2], 2)


def overlap(first: Image.Image, second: Image.Image, edges: np.ndarray) -> tuple[Image.Image, Image.Image]:
    """What both show, on the pixels of the one that has fewer."""
    if zoom(first, second, edges) < 0.999:
        return overlap(second, first, inverse(edges))[::-1]
    size = np.tile(second.size, 2)
    left, top, right, bottom = box = np.round(inverse(edges).clip(0, 1) * size).astype(int).tolist()
    within = np.tile(edges[:2], 2) + box / size * np.tile(edges[2:] - edges[:2], 2)
    source = (within.clip(0, 1) * np.tile(first.size, 2)).tolist()
    laid = first.resize((right - left, bottom - top), Image.Resampling.BICUBIC, tuple(source))
    return laid, second if laid.size == second.size else second.crop((left, top, right, bottom))


def _is_unstretched(first: Image.Image, second: Image.Image, edges: np.ndarray) -> bool:
    across, down = (edges[2:] - edges[:2]) * first.size / second.size
    return abs(np.log(across / down)) < 0.03


def _grey(image: Image.Image, pixels: float) -> Image.Image:
    scale = min((pixels / image.width / image.height) ** 0.5, 1)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("L")


def _by_keypoints(first: Image.Image, second: Image.Image) -> np.ndarray | None:
    greys = [_grey(image, _KEYPOINT_PIXELS) for image in (first, second)]
    sift = cv2.SIFT.create(800, contrastThreshold=0.01)
    (ours, our_vectors), (theirs, their_vectors) = (sift.detectAndCompute(np.asarray(g), None) for g in greys)
    if min(len(ours), len(theirs)) < _LEAST_MATCHES:
        return None
    matches = cv2.BFMatcher(crossCheck=True).match(their_vectors, our_vectors)
    if len(matches) < _LEAST_MATCHES:
        return None
    points = np.array([(theirs[match.queryIdx].pt, ours[match.trainIdx].pt) for match in matches]) + 0.5
    transform, inliers = cv2.estimateAffinePartial2D(points[:, 0].copy(), points[:, 1].copy())
    if inliers.sum() < _LEAST_MATCHES or abs(transform[1, 0]) >= 0.02 * transform[0, 0]:
        return None
    corners = np.array([[0, 0, 1], [*greys[1].size, 1]]) @ transform.T
    return (corners / greys[0].size).ravel()


def _refined(first: Image.Image, second: Image.Image, edges: np.ndarray, pixels: int) -> np.ndarray | None:
    """Gauss-Newton steps on the four edges, at about this many pixels. None if the pictures drift apart."""
    area = np.prod(edges[2:] - edges[:2])
    pixels = min(pixels, second.width * second.height, first.width * first.height * area)
    ours, theirs = (
        cv2.GaussianBlur(np.asarray(grey, np.float32), (0, 0), 1.2)
        for grey in (_grey(first, pixels / area), _grey(second, pixels))
    )
    height, width = theirs.shape
    if min(width, height) < _LEAST_SIDE:
        return None
    across, down = (cv2.Sobel(theirs, cv2.CV_32F, *order) / 8 for order in ((1, 0), (0, 1)))
    y, x = np.nonzero(np.hypot(across, down)[4:-4, 4:-4] > 0.3)
    y, x = (values[:: 1 + len(values) // 30_000] + 4 for values in (y, x))
    if len(x) < _LEAST_SIDE:
        return None
    u, v, across, down = (x + 0.5) / width, (y + 0.5) / height, across[y, x] * width, down[y, x] * height
    slopes = np.column_stack([across * (1 - u), down * (1 - v), across * u, down * v])
    for _ in range(12):
        places = (edges[:2] + np.column_stack([u, v]) * (edges[2:] - edges[:2])) * ours.shape[::-1] - 0.5
        inside = ((places > 3) & (places < np.subtract(ours.shape[::-1], 4))).all(axis=1)
        if inside.sum() < _LEAST_SIDE:
            return None
        errors = cv2.remap(ours, places[None].astype(np.float32), None, cv2.INTER_CUBIC)[0] - theirs[y, x]
        weights = inside / np.hypot(1, errors / 8)
        step = np.linalg.lstsq(slopes * weights[:, None], errors * weights)[0]
        if np.abs(step).max() > 0.2:
            return None
        edges = edges - step * np.tile(edges[2:] - edges[:2], 2)
        if np.abs(step).max() * max(width, height) < 0.02:
            break
    shared = [np.diff(each.clip(0, 1).reshape(2, 2), axis=0).min() for each in (edges, inverse(edges))]
    return edges if min(shared) * min(width, height) > _LEAST_SIDE / 2 else None
