"""Runs YuNet and SFace on arrays of RGB pixels."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from core.models.faces import DETECTOR, RECOGNISER
from core.models.siglip.encoders import open_graph

_STRIDES = (8, 16, 32)
_MOST_OVERLAP = 0.3
_SIDE = 112
# Where SFace was trained to find the eyes, the tip of the nose and the corners of the mouth, as x + iy.
_TEMPLATE = np.array([38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.20j])


class Detection(NamedTuple):
    """Points are complex numbers, x + iy, so that one multiplication scales and turns them."""

    score: float
    centre: complex
    width: float
    height: float
    landmarks: np.ndarray

    @property
    def size(self) -> float:
        return max(self.width, self.height)


class Detector:
    def __init__(self, folder: Path) -> None:
        self._graph = open_graph(folder / DETECTOR, threads=1)
        self._outputs = [f"{kind}_{stride}" for stride in _STRIDES for kind in ("cls", "obj", "bbox", "kps")]

    def detect(self, pixels: np.ndarray, least_score: float) -> list[Detection]:
        """The best first."""
        height, width = pixels.shape[:2]
        padded = np.zeros((1, 3, height + -height % _STRIDES[-1], width + -width % _STRIDES[-1]), np.float32)
        padded[0, ::-1, :height, :width] = pixels.transpose(2, 0, 1)  # It takes BGR.
        outputs = [output[0] for output in self._graph.run(self._outputs, {"input": padded})]
        found = []
        for level, stride in enumerate(_STRIDES):
            is_face, is_object, boxes, points = outputs[4 * level : 4 * level + 4]
            scores = np.sqrt(np.clip(is_face * is_object, 0, 1))[:, 0]
            for cell in np.flatnonzero(scores >= least_score):
                row, column = divmod(cell, padded.shape[3] // stride)
                offsets = np.concatenate([boxes[cell, :2], points[cell]]).view(np.complex64)
                centre, *landmarks = (offsets + complex(column, row)) * stride
                across, down = (np.exp(boxes[cell, 2:]) * stride).tolist()
                found.append(
                    Detection(float(scores[cell]), complex(centre), across, down, np.array(landmarks))
                )
        return without_overlaps(found)


def without_overlaps(found: list[Detection]) -> list[Detection]:
    boxes = [(d.centre.real - d.width / 2, d.centre.imag - d.height / 2, d.width, d.height) for d in found]
    return [found[kept] for kept in cv2.dnn.NMSBoxes(boxes, [d.score for d in found], 0, _MOST_OVERLAP)]


def warped(pixels: np.ndarray, centre: complex, step: complex, side: int) -> np.ndarray:
    """A square cut out around `centre`. One pixel to the right in it is `step` in the picture."""
    reach = abs(step) * side * 0.75
    left, top = max(int(centre.real - reach), 0), max(int(centre.imag - reach), 0)
    part = pixels[top : max(int(centre.imag + reach), 0) + 2, left : max(int(centre.real + reach), 0) + 2]
    if not part.size:
        return np.zeros((side, side, 3), np.uint8)
    origin = centre - complex(left, top) - step * complex(side, side) / 2
    if (shrink := min(abs(step), *part.shape[:2])) > 1.5:  # Averaging first keeps it from aliasing.
        part = cv2.resize(part, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        origin, step = (origin + 0.5 + 0.5j) / shrink - 0.5 - 0.5j, step / shrink
    matrix = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    return cv2.warpAffine(part, matrix, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def aligned(pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """The face as SFace takes it: moved, scaled and turned to fit the template by least squares."""
    template, points = _TEMPLATE - _TEMPLATE.mean(), landmarks - landmarks.mean()
    step = np.vdot(points, points) / np.vdot(points, template)
    centre = landmarks.mean() + step * (complex(_SIDE, _SIDE) / 2 - _TEMPLATE.mean())
    return warped(pixels, complex(centre), complex(step), _SIDE)


class Recogniser:
    def __init__(self, folder: Path) -> None:
        self._graph = open_graph(folder / RECOGNISER, threads=1)

    def embed(self, face: np.ndarray) -> np.ndarray:
        """Takes what `aligned` gives. The result is not normalised."""
        return self._graph.run(None, {"data": face.transpose(2, 0, 1)[None].astype(np.float32)})[0][0]
