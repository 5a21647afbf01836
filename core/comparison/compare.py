"""Compares two originals, at the smaller one's full size and in colour."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from PIL import Image

from core.comparison import alignment
from core.comparison.difference import Difference, difference
from core.comparison.originals import Original
from core.comparison.picture_quality import Quality, is_enlarged, is_grey
from core.progress import Control

VERSION = 1  # Of the verdicts. Raise it when they change, so that remembered ones are made again.

_STRAY_PIXELS = 1.2  # What rounding a resized copy's size can put its edge off by.
_SAME_SCALE = 1.005
_LINED_UP = 0.02  # Pictures of one size with no more of their blocks changed need no other placement.


class Comparison(NamedTuple):
    same: bool  # Wherever both show anything, on every page or frame.
    first: Quality
    second: Quality

    def swapped(self) -> "Comparison":
        return Comparison(self.same, self.second, self.first)

    @property
    def first_holds_second(self) -> bool:
        ours = self.first
        return self.same and not (
            ours.damaged or ours.greyscale or ours.trimmed or ours.smaller or ours.lacks_video
        )


def lined_up(first: Image.Image, second: Image.Image, step: float) -> tuple[np.ndarray, Difference] | None:
    """Where the second lies on the first, and how they differ there. None if it fits nowhere."""
    tried = []
    for edges in alignment.placements(first, second):
        tried.append((edges, found := difference(*alignment.overlap(first, second, edges), step)))
        if found.changed <= (_LINED_UP if first.size == second.size else 0):
            break
    return min(tried, key=lambda each: each[1].changed, default=None)


def compare(first: Original, second: Original, control: Control) -> Comparison:
    if first.is_damaged:
        return _with_damaged(first, second)
    if second.is_damaged:
        return _with_damaged(second, first).swapped()
    if not (found := lined_up(first.image, second.image, max(first.step or 0, second.step or 0))):
        return Comparison(False, Quality(), Quality())
    edges, differing = found
    same = differing.is_noise
    same &= (second if alignment.zoom(first.image, second.image, edges) > 1 else first).is_full_size
    if same and first.image.size == second.image.size and first.step is not None and second.step is not None:
        same = differing.is_within(first.step + second.step)
    same = same and _same_further_pictures(first, second, edges, control)
    return Comparison(bool(same), *_qualities(first, second, edges, same))


def _with_damaged(damaged: Original, other: Original) -> Comparison:
    """What is left of the damaged picture must be in the other."""
    left, top, right, bottom = box = damaged.intact or (0, 0, 0, 0)
    same = not other.is_damaged and damaged.is_full_size and min(right - left, bottom - top) > 0
    edges = np.array(box) / np.tile(damaged.image.size, 2)
    step = max(damaged.step or 0, other.step or 0)
    same = same and difference(*alignment.overlap(other.image, damaged.image.crop(box), edges), step).is_noise
    smaller = other.image.width * _SAME_SCALE < damaged.image.width
    return Comparison(bool(same), Quality(damaged=True), Quality(damaged=other.is_damaged, smaller=smaller))


def _same_further_pictures(first: Original, second: Original, edges: np.ndarray, control: Control) -> bool:
    for ours, theirs in zip_longest(first.further_pictures(), second.further_pictures()):
        control.checkpoint()
        if ours is None or theirs is None:
            return False
        if ours == theirs:
            continue
        # Each page must have the scale of the first, which alone says which file is the smaller.
        scale = np.divide(ours.size, theirs.size) / np.divide(first.image.size, second.image.size)
        if np.abs(np.log(scale)).max() > 0.02:
            return False
        differing = difference(*alignment.overlap(ours, theirs, edges))
        is_exact = first.step == second.step == 0 and ours.size == theirs.size
        if not differing.is_noise or (is_exact and not differing.is_within(0)):
            return False
    return True


def _qualities(first: Original, second: Original, edges: np.ndarray, same: bool) -> tuple[Quality, Quality]:
    zoom = alignment.zoom(first.image, second.image, edges)
    if zoom < 1 / _SAME_SCALE:
        return _qualities(second, first, alignment.inverse(edges), same)[::-1]
    enlarged = same and is_enlarged(first, second, edges)
    beyond = (alignment.inverse(edges) - alignment.WHOLE) * np.tile(second.image.size, 2) * (-1, -1, 1, 1)
    greys = is_grey(first.image), is_grey(second.image)

    def quality(ours: Original, theirs: Original, **flaws: bool) -> Quality:
        coarser = ours.step is not None and theirs.step is not None and ours.step > 2 * theirs.step + 3
        return Quality(coarser=coarser, lacks_video=theirs.has_video and not ours.has_video, **flaws)

    return (
        quality(
            first,
            second,
            greyscale=greys[0] and not greys[1],
            trimmed=bool(beyond.min() < -_STRAY_PIXELS),
            enlarged=enlarged,
        ),
        quality(
            second,
            first,
            greyscale=greys[1] and not greys[0],
            trimmed=bool(beyond.max() > _STRAY_PIXELS),
            smaller=zoom > _SAME_SCALE and not enlarged,
        ),
    )
