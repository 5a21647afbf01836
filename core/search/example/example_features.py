"""An example's descriptors. Each is worked out when a search first needs it."""

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.keypoints.detection import Keypoints, detect, working_pixels
from core.analysers.keypoints.fisher import FISHER_KEYPOINTS, FisherEncoder
from core.analysers.keypoints.keypoint_codes import KeypointEncoder
from core.lazy import lazy
from core.models.siglip.encoders import ImageTower
from core.search.example import by_keypoints, by_patches
from core.search.example.example_picture import ExamplePicture

QUERY_KEYPOINTS = 1500  # More than a photo stores: the picture may be a small part of a screenshot.
_LEAST_FOR_FISHER = 10


class ExampleFeatures:
    def __init__(self, picture: ExamplePicture, tower: ImageTower | None) -> None:
        self.picture = picture
        self.tower = tower

    @lazy
    def grey(self) -> np.ndarray:
        return np.asarray(self.picture.whole.convert("L"))

    @lazy
    def subject(self) -> np.ndarray | None:
        if not self.tower:
            return None
        return AttributeEncoder.shipped().vectors(self.tower.embed(self.tower.tokens(self.picture.asked)))

    @lazy
    def views(self) -> list[by_patches.View]:
        """The patch views to search with: the thing at a small scale and, for a box, in its own picture."""
        assert self.tower
        part = by_patches.part_view(self.picture, self.tower)
        in_place = by_patches.box_view(self.picture, self.tower) if self.picture.box else None
        return [part, in_place] if in_place else [part]

    @lazy
    def inset(self) -> "ExampleFeatures | None":
        return ExampleFeatures(self.picture.inset, self.tower) if self.picture.inset else None

    @property
    def is_blank(self) -> bool:
        return not len(self._keypoints)

    @lazy
    def fisher(self) -> np.ndarray | None:
        sift = self._keypoints.sift[:FISHER_KEYPOINTS]
        return FisherEncoder.shipped().vector(sift) if len(sift) >= _LEAST_FOR_FISHER else None

    @lazy
    def sides(self) -> list[by_keypoints.Side]:
        return by_keypoints.sides_of(self.picture, self._keypoints, KeypointEncoder.shipped())

    @lazy
    def _keypoints(self) -> Keypoints:
        return detect(working_pixels(self.picture.surroundings), QUERY_KEYPOINTS)
