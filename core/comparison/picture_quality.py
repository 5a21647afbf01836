"""Says what makes one copy of a picture worse than another."""

from enum import StrEnum
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageStat

from core.comparison import alignment
from core.comparison.originals import Original

_LEAST_ENLARGEMENT = 1.2
_LEAST_SHARPNESS = 1.5
_TILE = 256
_MOST_GREY_CHROMA = 2
_DCT = cv2.dct(np.eye(8, dtype=np.float32), flags=cv2.DCT_ROWS)


class Flaw(StrEnum):
    DAMAGED = "damaged"  # Cut short, or zeroed at its end.
    LINK = "link"
    GREYSCALE = "greyscale"  # Another copy has colour.
    ENLARGED = "enlarged"  # It has more pixels than another copy, and no more detail.
    TRIMMED = "trimmed"  # Another copy shows more of the picture.


class Quality(NamedTuple):
    """How a copy falls short of one other, the gravest first. So the better of the two sorts first."""

    damaged: bool = False
    greyscale: bool = False
    trimmed: bool = False
    enlarged: bool = False
    smaller: bool = False
    lacks_video: bool = False
    coarser: bool = False  # Compressed much harder.

    @property
    def flaws(self) -> set[Flaw]:
        return {flaw for flaw in Flaw if self._asdict().get(flaw)}


def is_grey(image: Image.Image) -> bool:
    small = np.asarray(image.reduce(max(min(image.size) // 200, 1)))
    return int(cv2.absdiff(small[..., [0, 2]], small[..., [1, 1]]).max()) <= _MOST_GREY_CHROMA


def is_enlarged(large: Original, small: Original, edges: np.ndarray) -> bool:
    """Whether the large one was made from the small one, which lies on it at `edges`.

    No part of it may have finer detail. That is true of a soft photo too, so it must also be compressed
    harder, or be sharp at the small one's size.
    """
    zoom = alignment.zoom(large.image, small.image, edges)
    if zoom < _LEAST_ENLARGEMENT:
        return False
    reduced, shown = (image.convert("L") for image in alignment.overlap(large.image, small.image, edges))
    left, top, right, bottom = np.round(edges.clip(0, 1) * np.tile(large.image.size, 2)).astype(int).tolist()
    ours = large.image.crop((left, top, right, bottom)).convert("L")
    if large.step is None or small.step is None or large.step <= small.step + 5:
        sharpness = _loss(reduced, zoom)
        if sharpness < _LEAST_SHARPNESS or _loss(ours, zoom) > min(1.1 / zoom**1.6, 0.65) * sharpness:
            return False
    theirs = shown.resize(ours.size, Image.Resampling.BICUBIC)
    tiles = product(range(0, ours.width - 7, _TILE), range(0, ours.height - 7, _TILE))
    boxes = ((x, y, min(x + _TILE, ours.width), min(y + _TILE, ours.height)) for x, y in tiles)
    return all(
        _fine_detail(ours.crop(box), zoom) <= 1.3 * _fine_detail(theirs.crop(box), zoom) + 0.4
        for box in boxes
    )


def _loss(grey: Image.Image, zoom: float) -> float:
    """What reducing the picture loses, as the root of the mean square."""
    size = max(round(grey.width / zoom), 1), max(round(grey.height / zoom), 1)
    back = grey.resize(size, Image.Resampling.LANCZOS).resize(grey.size, Image.Resampling.LANCZOS)
    return ImageStat.Stat(ImageChops.difference(grey, back)).rms[0]


def _fine_detail(grey: Image.Image, zoom: float) -> float:
    """At the frequencies that a picture `zoom` times smaller can't hold.

    It is measured within each JPEG block, so that the blocks' edges don't count as detail.
    """
    rows, columns = grey.height // 8, grey.width // 8
    blocks = np.asarray(grey, np.float32)[: rows * 8, : columns * 8].reshape(rows, 8, columns, 8)
    too_fine = np.maximum(*np.indices((8, 8))) >= min(np.ceil(8 / zoom) + 1, 7)
    return float(np.sqrt(np.mean((_DCT.T @ blocks.swapaxes(1, 2) @ _DCT)[..., too_fine] ** 2)))
