"""Makes the records of a picture's faces."""

import math
from pathlib import Path

import cv2
import numpy as np

from core.analysers.faces import BOX_UNITS
from core.analysers.faces.detection import find_faces
from core.analysers.faces.records import FACE_RECORD, FaceEncoder
from core.media.box import Box
from core.media.decode import Picture
from core.models.faces.networks import Detection, Detector, Recogniser, aligned

_MOST_PIXELS = 17_000_000  # Of the larger decode for small faces, give or take the decoder's steps.

# A face's quality is that of its worst measure. Each is 1 at the first value, and 2 at the second.
_SCORE = (0.86, 0.94)
_PIXELS = (40, 160)
_STRENGTH = (8.0, 13.0)  # The length of SFace's output, which is short for a face that it can't make out.
_SHARPNESS = (0.3, 0.8)
_YAW = (0.45, 0.05)


class FaceReader:
    def __init__(self, model: Path) -> None:
        cv2.setNumThreads(1)
        self._detector, self._recogniser = Detector(model), Recogniser(model)

    def raw(self, picture: Picture) -> tuple[np.ndarray, np.ndarray]:
        """The records without their embeddings, and SFace's output for each."""
        first = np.asarray(picture.image)

        def enlarge(factor: float) -> np.ndarray:
            factor = min(factor, math.sqrt(_MOST_PIXELS / math.prod(picture.image.size)))
            if not picture.larger or factor <= 1:
                return first
            return np.asarray(picture.larger(round(min(picture.image.size) * factor)).image)

        faces, pixels = find_faces(
            self._detector, first, enlarge if picture.image.width < picture.width else None
        )
        records = np.zeros(len(faces), FACE_RECORD)
        outputs = np.zeros(records["embedding"].shape, np.float32)
        for record, output, face in zip(records, outputs, faces, strict=True):
            crop = aligned(pixels, face.landmarks)
            output[:] = self._recogniser.embed(crop)
            record["box"] = _box(face, pixels.shape[1], pixels.shape[0])
            record["turn"] = round(np.angle(_downwards(face) / 1j) / (np.pi / 2)) % 4
            record["quality"] = quality(face, crop, output)
        return records, outputs

    def records(self, picture: Picture) -> np.ndarray:
        records, outputs = self.raw(picture)
        records["embedding"] = FaceEncoder.shipped().packed(outputs)
        return records


def quality(face: Detection, crop: np.ndarray, output: np.ndarray) -> float:
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)[24:104, 24:88].astype(np.float32)
    small = cv2.resize(grey, (32, 40), interpolation=cv2.INTER_AREA)
    nose_offset = face.landmarks[2] - face.landmarks[[0, 1, 3, 4]].mean()
    measures = {
        _SCORE: face.score,
        _PIXELS: face.size,
        _STRENGTH: np.linalg.norm(output),
        _SHARPNESS: cv2.Laplacian(small, -1).std() / (small.std() + 1),
        _YAW: abs((nose_offset / _downwards(face)).imag),
    }
    return float(min(1 + (value - least) / (good - least) for (least, good), value in measures.items()))


def _downwards(face: Detection) -> complex:
    """From between the eyes to the middle of the mouth."""
    return complex(face.landmarks[3:].mean() - face.landmarks[:2].mean()) or 1j


def _box(face: Detection, width: int, height: int) -> Box:
    half = complex(face.width, face.height) / 2
    edges = [(at.real / width, at.imag / height) for at in (face.centre - half, face.centre + half)]
    return Box.within((BOX_UNITS, BOX_UNITS), *(share * BOX_UNITS for corner in edges for share in corner))
