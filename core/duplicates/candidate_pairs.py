"""Finds the pairs of photos that may be copies, by their codes and then by their thumbnails."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.keypoints.fisher import FisherEncoder
from core.analysers.keypoints.global_descriptors import LookEncoder
from core.analysers.keypoints.keypoint_codes import KeypointEncoder, unpack_geometry
from core.analysers.keypoints.records import from_nibbles, stored_keypoints
from core.comparison.overlay import overlay
from core.comparison.stored_thumbnails import grey_thumbnail
from core.search.example import by_keypoints
from core.search.example.same_picture import stretched_onto
from core.storage.codes import Codes
from core.storage.snapshot import Snapshot
from core.vectors.neighbours import close_pairs
from core.vectors.normalise import unit
from core.vectors.quantisers import ProductQuantiser

# Cosines, each somewhat below the least that resized or trimmed copies of training photos reached.
_LEAST_SUBJECT = 0.6
_LEAST_LOOK = 0.8
_LEAST_FISHER = 0.125
_SAME_LOOK = 0.95  # Then the Fisher vectors, which are noise in a smooth picture, are not asked.
_KEYPOINTS_AN_INLIER = 25


def candidate_searches(snapshot: Snapshot, rows: np.ndarray) -> list[Callable[[], np.ndarray]]:
    """Each gives pairs of these rows. They take long, and need the catalogue no more.

    Look finds copies without the model, and subject finds cropped ones.
    """

    def search(codes: Codes, name: str, quantiser: ProductQuantiser, least: float) -> np.ndarray:
        present = rows[codes.present[rows]]
        return present[close_pairs(quantiser, codes.short_codes(name)[present], least)]

    return [
        partial(
            search, snapshot.embedding_codes, "subject", AttributeEncoder.shipped().quantiser, _LEAST_SUBJECT
        ),
        partial(search, snapshot.keypoint_codes, "look", LookEncoder.shipped().quantiser, _LEAST_LOOK),
    ]


def worth_comparing(snapshot: Snapshot, pairs: np.ndarray) -> np.ndarray:
    """A mask that rules out most second shots, at a hundredth of the cost of comparing them."""
    detailed = snapshot.keypoint_codes.present[pairs].all(axis=1)
    rows = pairs[detailed].ravel()
    fishers = FisherEncoder.shipped().fine_vectors(snapshot.keypoint_codes.fine("fine_fisher", rows))
    looks = LookEncoder.shipped().quantiser.decode(from_nibbles(snapshot.keypoint_codes.fine("look", rows)))
    fisher, look = (np.vecdot(vectors[::2], vectors[1::2]) for vectors in (unit(fishers), unit(looks)))
    worth = ~detailed
    worth[detailed] = (fisher >= _LEAST_FISHER) | (look >= _SAME_LOOK)
    return worth


def may_be_copies(snapshot: Snapshot, first: int, second: int, both_originals: bool) -> bool | None:
    """None while a thumbnail is damaged and can't be made again."""
    ours, theirs = grey_thumbnail(snapshot, first), grey_thumbnail(snapshot, second)
    if ours is None or theirs is None:
        return None
    # Frames of a burst share their second and their size, so there only the same pixels will do.
    least_likeness = 0.998 if both_originals and snapshot.size(first) == snapshot.size(second) else 0
    overlays = (overlay(ours, theirs, transform) for transform in _transforms(snapshot, first, second))
    return any(found.plain_copy and found.likeness >= least_likeness for found in overlays)


def _transforms(snapshot: Snapshot, first: int, second: int) -> list[np.ndarray]:
    """The ways in which the first might lie on the second."""
    aspects = snapshot.aspects[[first, second]]
    whole = [stretched_onto(*aspects)] if abs(np.log(aspects[0] / aspects[1])) < 0.03 else []
    if not snapshot.keypoint_codes.present[[first, second]].all():
        return whole
    encoder, theirs = KeypointEncoder.shipped(), snapshot.keypoint_codes.whole(second)
    _, geometry, codes = stored_keypoints(snapshot.keypoint_codes.whole(first))
    frames, vectors = unpack_geometry(geometry, aspects[0]), encoder.quantiser.decode(codes)
    agreements = by_keypoints.compare(
        theirs, aspects[1], encoder, [by_keypoints.Side(frames, vectors, np.ones(len(codes)), False)]
    )
    needed = min(len(codes), len(stored_keypoints(theirs)[0])) // _KEYPOINTS_AN_INLIER
    if any(agreement.inliers < needed for agreement in agreements):
        return []
    return whole + [agreement.transform for agreement in agreements]
