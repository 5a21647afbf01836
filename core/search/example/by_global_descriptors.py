"""Finds photos with an example's colours and layout, whatever they show."""

import numpy as np

from core.analysers.keypoints.detection import working_pixels
from core.analysers.keypoints.global_descriptors import LookEncoder
from core.search.evidence import Evidence, shortlisted
from core.search.example.example_picture import ExamplePicture
from core.search.results import Reason
from core.storage.snapshot import Snapshot


def by_look(snapshot: Snapshot, picture: ExamplePicture, allowed: np.ndarray) -> Evidence:
    encoder = LookEncoder.shipped()
    vector = encoder.vector(working_pixels(picture.asked))

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        rows, products = snapshot.keypoint_codes.best("look", encoder.quantiser, vector, allowed, count)
        return rows, 8 * (products - 0.45)

    return shortlisted(len(snapshot), score_best, Reason.SIMILAR_LOOK)
