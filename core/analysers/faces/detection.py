"""Finds a picture's faces, whichever way up it is, and the landmarks of each."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from core.models.faces.networks import Detection, Detector, warped, without_overlaps

# The long sides of the views in which faces are looked for. YuNet finds those of about 15 to 300 pixels.
_SMALL_VIEW, _USUAL_VIEW, _LARGE_VIEW = 288, 1024, 1792
_CROWD_SHARE = 0.03  # Of the long side. Where one face is smaller, others may need the large view.
_CLOSE_VIEW = 128  # Each candidate is looked at again, filling half of a square of this size.
_FAINT, _CANDIDATE, _FACE, _SURE = 0.25, 0.5, 0.75, 0.89  # YuNet's scores.
_ENOUGH_PIXELS = 80  # A face's height. More adds little to its embedding.
_FEWEST_PIXELS = 20
_MOST_FACES = 150

# Gives the picture this many times as large, or as large as it gets.
Enlarge = Callable[[float], np.ndarray]


class _Found(NamedTuple):
    face: Detection
    turn: int  # The quarter turns anticlockwise that make it upright.


def find_faces(
    detector: Detector, pixels: np.ndarray, enlarge: Enlarge | None = None
) -> tuple[list[Detection], np.ndarray]:
    """The faces, and the pixels that they refer to: small faces are taken from a larger decode."""
    search = _Search(detector, pixels, enlarge)
    views = [_USUAL_VIEW, _SMALL_VIEW] if max(pixels.shape) > _SMALL_VIEW else [_SMALL_VIEW]
    least = _FAINT if enlarge else _CANDIDATE  # More pixels can make a face of a faint candidate.
    search.look(views, 0, least)
    if search.main_turn() is None:
        for sideways in (1, 3):
            search.look([_SMALL_VIEW], sideways, _FACE)
    if turn := search.main_turn() or 0:
        search.look(views, turn, least)
    is_crowd = any(face.size < _CROWD_SHARE * max(pixels.shape) for face, _ in search.found)
    if is_crowd and max(search.largest.shape) > _USUAL_VIEW:
        search.look([_LARGE_VIEW], turn, _CANDIDATE)
    faces = [_moved(face, search.scale) for face in without_overlaps([face for face, _ in search.found])]
    return [face for face in faces if face.size >= _FEWEST_PIXELS], search.largest


class _Search:
    """Its results are in the first pixels' coordinates."""

    def __init__(self, detector: Detector, pixels: np.ndarray, enlarge: Enlarge | None) -> None:
        self._detector, self._pixels, self._enlarge = detector, pixels, enlarge
        self.largest = pixels
        self.found: list[_Found] = []

    @property
    def scale(self) -> float:
        return self.largest.shape[1] / self._pixels.shape[1]

    def main_turn(self) -> int | None:
        turns = Counter(turn for face, turn in self.found if face.score >= _SURE)
        return max(turns, key=turns.__getitem__, default=None)

    def look(self, views: list[int], turn: int, least: float) -> None:
        candidates = without_overlaps([one for side in views for one in self._candidates(side, turn, least)])
        sure = [face for face, _ in self.found if face.score >= _SURE]
        candidates = [
            one
            for one in candidates[:_MOST_FACES]
            if all(abs(one.centre - f.centre) > f.size / 3 for f in sure)
        ]
        if self._enlarge:
            small = sorted((one for one in candidates if one.size < _ENOUGH_PIXELS), key=lambda one: one.size)
            likely = (one for one in small if one.score >= _FACE or self._close_look(one, turn, _CANDIDATE))
            if smallest := next(likely, None):
                self.largest, self._enlarge = self._enlarge(_ENOUGH_PIXELS / smallest.size), None
        self.found += filter(None, (self._confirmed(one, turn) for one in candidates))

    def _candidates(self, side: int, turn: int, least: float) -> list[Detection]:
        view = _shrunk(self._pixels if side <= _USUAL_VIEW else self.largest, side)
        height, width = view.shape[:2]
        corner = (0, width, complex(width, height), height * 1j)[turn]
        scale = self._pixels.shape[1] / width
        found = self._detector.detect(np.rot90(view, turn), least)
        return [_moved(one, scale * 1j**turn, corner * scale) for one in found]

    def _confirmed(self, candidate: Detection, turn: int) -> _Found | None:
        """YuNet half sees a face that is sideways or upside down, so a doubtful one is tried each way."""
        face = self._close_look(candidate, turn, _FACE)
        is_worth_turning = candidate.score >= _CANDIDATE or candidate.size * self.scale >= _ENOUGH_PIXELS
        if is_worth_turning and (face is None or face.score < _SURE):
            turned = [
                _Found(other_face, other)
                for other in range(4)
                if other != turn and (other_face := self._close_look(candidate, other, _SURE))
            ]
            if turned:
                return max(turned, key=lambda found: found.face.score)
        return _Found(face, turn) if face else None

    def _close_look(self, candidate: Detection, turn: int, least: float) -> Detection | None:
        step = 1j**turn * 2 * candidate.size / _CLOSE_VIEW
        view = warped(self.largest, candidate.centre * self.scale, step * self.scale, _CLOSE_VIEW)
        middle = complex(_CLOSE_VIEW, _CLOSE_VIEW) / 2
        for face in self._detector.detect(view, least):
            if abs(face.centre - middle) < _CLOSE_VIEW / 6:
                return _moved(face, step, candidate.centre - step * middle)
        return None


def _moved(face: Detection, factor: complex, offset: complex = 0) -> Detection:
    """`factor` scales, and turns by a multiple of a quarter."""
    size = complex(face.width, face.height) * factor
    centre, landmarks = face.centre * factor + offset, face.landmarks * factor + offset
    return Detection(face.score, centre, abs(size.real), abs(size.imag), landmarks)


def _shrunk(pixels: np.ndarray, long_side: int) -> np.ndarray:
    height, width = pixels.shape[:2]
    scale = long_side / max(height, width)
    if scale >= 1:
        return pixels
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    if (whole := int(min(1 / scale, height, width))) > 1:  # Averaging is quick only by a whole factor.
        cropped = pixels[: height - height % whole, : width - width % whole]
        pixels = cv2.resize(cropped, (width // whole, height // whole), interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size)
