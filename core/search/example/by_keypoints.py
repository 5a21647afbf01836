"""Finds a thing, or the picture that a copy was made from, by keypoints and their geometry."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.analysers.keypoints.detection import Keypoints
from core.analysers.keypoints.keypoint_codes import KeypointEncoder, frames_of, unpack_geometry
from core.analysers.keypoints.records import stored_keypoints
from core.search.example.example_picture import ExamplePicture
from core.vectors import multi_index
from core.vectors.codebooks import squared_distances
from core.vectors.geometry import Agreement, KeypointFrames, agree
from core.vectors.multi_index import Effort, Hits, Table

VERIFIED_INLIERS = 8

# The limits below are for the unmirrored query. Mirrored copies are rare, so the mirrored query gets less.
_MIRRORED_SHARE = 0.4
_MIRRORED_KEYPOINTS = 600
_LOOKUPS = 60_000
_MOST_VISITS = 400
_POSTINGS = 1400  # Multiplied by the square root of the number of photos.
_LEAST_POSTINGS = 400_000
_HITS = 60_000
_MOST_CHECKED = 2000
_LEAST_CHECKED = 30
_MISSES_IN_A_ROW = 15


class Side(NamedTuple):
    """The query's keypoints as they are, or mirrored. Frames are in the units of the whole example."""

    frames: KeypointFrames
    vectors: np.ndarray
    weights: np.ndarray
    mirrored: bool

    def agreement(self, features: np.ndarray, found: KeypointFrames, weights: np.ndarray) -> Agreement:
        support, inliers, transform = agree(self.frames.select(features), found, weights)
        return Agreement(support, inliers, transform * [-1 if self.mirrored else 1, 1, 1])


def sides_of(picture: ExamplePicture, keypoints: Keypoints, encoder: KeypointEncoder) -> list[Side]:
    """Returns the query's keypoints, plain and mirrored. `keypoints` come from `picture.surroundings`."""
    x, y, width, height = np.divide(picture.surroundings_box, picture.length)
    places, axes = (part * (width * height) ** 0.5 for part in frames_of(keypoints))
    places += complex(x, y)
    left, top, right, bottom = picture.bounds / picture.length
    across = (2 * places.real - left - right) / (right - left)
    down = (2 * places.imag - top - bottom) / (bottom - top)
    inside = np.maximum(np.abs(across), np.abs(down)) <= 1
    # Weight the middle of a box most, because its corners are usually background.
    weights = np.exp(-(across**2 + down**2) / (2 * 0.6**2))[inside] if picture.box else np.ones(inside.sum())
    places, axes, keypoints = places[inside], axes[inside], keypoints[inside]
    return [
        Side(KeypointFrames(places, axes), encoder.vectors(keypoints), weights, False),
        Side(
            KeypointFrames(-places.conj(), -axes.conj()), encoder.vectors(keypoints.mirrored()), weights, True
        ),
    ]


def _matches(tables: Sequence[Table], encoder: KeypointEncoder, side: Side) -> Hits:
    """Matches the query's keypoints one to one with each photo's, keeping those closer than chance."""
    share, most = (_MIRRORED_SHARE, _MIRRORED_KEYPOINTS) if side.mirrored else (1, None)
    vectors = side.vectors[:most]
    budget = share * max(_LEAST_POSTINGS, _POSTINGS * multi_index.photos_in(tables) ** 0.5)
    visits = share * min(_LOOKUPS / len(vectors), _MOST_VISITS)
    distances = encoder.quantiser.distances(vectors)
    chance = np.maximum(encoder.chance_distances(vectors), 1e-6)
    hits = multi_index.read(
        tables,
        encoder.vocabulary,
        encoder.descriptors(vectors),
        Effort(int(visits), int(budget), int(share * _HITS), side.weights[:most]),
        lambda features, entries: 1 - distances(features, entries[:, 1:].view(np.uint8).T) / chance[features],
    )
    hits = multi_index.best_for_each_photo(hits, hits.features)
    # Repeated texture in the query sends many keypoints to the same one in a photo.
    return multi_index.best_for_each_photo(hits, hits.payloads)


def search(
    tables: Sequence[Table], encoder: KeypointEncoder, side: Side, aspects: np.ndarray
) -> dict[int, Agreement]:
    """Verifies the geometry of the rows with most votes, and stops after a run of failures."""
    found: dict[int, Agreement] = {}
    if not len(side.vectors):
        return found
    hits = _matches(tables, encoder, side)
    weights = hits.scores * side.weights[hits.features]
    rarity = 1 / np.log2(2 + np.bincount(hits.features)[hits.features] / 4)
    misses = 0
    for rank, row in enumerate(multi_index.vote(hits.rows, weights * rarity)[0][:_MOST_CHECKED].tolist()):
        if rank >= _LEAST_CHECKED and misses >= _MISSES_IN_A_ROW:
            break
        mine = slice(*np.searchsorted(hits.rows, [row, row + 1]))
        frames = unpack_geometry(hits.payloads[mine], aspects[row])
        found[row] = side.agreement(hits.features[mine], frames, weights[mine])
        misses = 0 if found[row].inliers >= VERIFIED_INLIERS // 2 + 1 else misses + 1
    return found


def better_side(plain: dict[int, Agreement], mirrored: dict[int, Agreement]) -> dict[int, Agreement]:
    return plain | {
        row: its for row, its in mirrored.items() if row not in plain or its.support > plain[row].support
    }


def compare(detail: bytes, aspect: float, encoder: KeypointEncoder, sides: Sequence[Side]) -> list[Agreement]:
    """Matches against all of one photo's keypoints by the first descriptor alone, which ignores colour."""
    _, geometry, codes = stored_keypoints(detail)
    theirs = encoder.descriptors(encoder.quantiser.decode(codes))[0]
    agreements = []
    for side in sides:
        if len(side.vectors) and len(theirs) > 1:
            distances = squared_distances(encoder.descriptors(side.vectors)[0], theirs)
            nearest = distances.argmin(axis=1)
            features = np.flatnonzero(distances.argmin(axis=0)[nearest] == np.arange(len(nearest)))
            best, second = np.partition(distances[features], 1, axis=1)[:, :2].T
            frames = unpack_geometry(geometry[nearest[features]], aspect)
            agreements.append(side.agreement(features, frames, 1.05 - best / np.maximum(second, 1e-9)))
    return agreements
