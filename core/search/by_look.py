"""Finds photos with an example's colours and layout, whatever they show."""

import numpy as np

from core.encoding.look_codes import LookEncoder
from core.features.keypoints import working_pixels
from core.library.snapshot import Snapshot
from core.search.evidence import Evidence, shortlisted
from core.search.example_picture import ExamplePicture
from core.search.results import Reason


def by_look(snapshot: Snapshot, picture: ExamplePicture, allowed: np.ndarray) -> Evidence:
    encoder = LookEncoder.shipped()
    vector = encoder.vector(working_pixels(picture.asked))

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        rows, products = snapshot.detail.best("look", encoder.quantiser, vector, allowed, count)
        return rows, 8 * (products - 0.45)

    return shortlisted(len(snapshot), score_best, Reason.SIMILAR_LOOK)
