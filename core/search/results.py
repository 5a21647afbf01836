"""What a search answers."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from core.media.box import Box


class Reason(IntEnum):
    NONE = 0  # Browsing, or filters alone.
    SIMILAR_SUBJECT = 1
    MATCHING_CAPTION = 2
    SAME_OBJECT = 3  # Or the same place.
    SAME_PICTURE = 4
    SIMILAR_LOOK = 5
    SIMILAR_DETAILS = 6


@dataclass(frozen=True)
class Results:
    """Parallel arrays in the order to show: `sure` matches in the query's sort, then the rest, best first."""

    ids: np.ndarray
    scores: np.ndarray
    reasons: np.ndarray
    widths: np.ndarray
    heights: np.ndarray
    taken: np.ndarray  # datetime64[s], the camera's wall clock.
    sure: int
    ranked: bool  # False when browsing, or with filters alone: the order is then by date.
    boxes: dict[int, Box] = field(default_factory=dict)  # Where the match is, by photo id.
    notice: str = ""  # Something that the user should know about this answer.
