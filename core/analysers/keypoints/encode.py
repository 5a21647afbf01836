"""Encodes a picture's Fisher vector, global descriptors and keypoints."""

import numpy as np
from PIL import Image

from core.analysers.keypoints.detection import Keypoints, detect, working_pixels, working_size
from core.analysers.keypoints.fisher import FISHER_KEYPOINTS, FisherEncoder
from core.analysers.keypoints.global_descriptors import LookEncoder
from core.analysers.keypoints.keypoint_codes import KeypointEncoder, frames_of, pack_geometry
from core.analysers.keypoints.records import GLOBAL_RECORD, STORED_KEYPOINTS, as_nibbles, keypoint_records

DETAIL_SIDE = 450


def detail_side(size: tuple[int, int]) -> int:
    """A long picture needs less, which often lets a JPEG be decoded at half the scale."""
    return min(DETAIL_SIDE, *working_size(size))


def encode_detail(image: Image.Image) -> bytes:
    return detail_record(detect(working_pixels(image), FISHER_KEYPOINTS))


def detail_record(keypoints: Keypoints) -> bytes:
    fisher, look = FisherEncoder.shipped(), LookEncoder.shipped()
    vector = fisher.vector(keypoints.sift)
    record = np.zeros((), GLOBAL_RECORD)
    record["fine_fisher"] = fisher.fine_code(vector)
    record["fisher"] = as_nibbles(fisher.quantiser.encode(fisher.reduction(vector[None])))
    record["look"] = as_nibbles(look.quantiser.encode(look.vector(keypoints.pixels)[None]))
    return record.tobytes() + encode_keypoints(keypoints, KeypointEncoder.shipped()).tobytes()


def encode_keypoints(keypoints: Keypoints, encoder: KeypointEncoder) -> np.ndarray:
    keypoints = keypoints[:STORED_KEYPOINTS]
    height, width = keypoints.pixels.shape[:2]
    vectors = encoder.vectors(keypoints)
    cells = encoder.vocabulary.cells(encoder.descriptors(vectors))
    return keypoint_records(
        cells, pack_geometry(frames_of(keypoints), width / height), encoder.quantiser.encode(vectors)
    )
