"""Finds a thing by the network's patch tokens: also one without texture, or seen from another side."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from core.analysers.embedding.patches import PatchEncoder
from core.analysers.embedding.records import posted_patch_code, posted_patch_places
from core.models.siglip.encoders import GRID, ImageTower, middle_places
from core.search.example.example_picture import ExamplePicture
from core.search.regions.places import WHOLE_PICTURE, centrality
from core.storage.snapshot import Snapshot
from core.vectors import multi_index
from core.vectors.multi_index import Effort, Table
from core.vectors.ordering import best_first

_PART_PATCHES = 56  # A thing is tried on a grid of about this many patches, as a part of a larger photo.
_SPREAD = 0.6
_LOOKUPS = 40_000
_POSTINGS = 6000  # Multiplied by the square root of the number of photos.
_LEAST_POSTINGS = 600_000
_HITS = 100_000
_LEAST_VOTING = 0.08
_MOST_CANDIDATES = 2000
_LEAST_CANDIDATES = 60
USUAL_SCORE = 0.14

_PLACES = np.indices((GRID, GRID)).reshape(2, -1).T
# How much a match at one place supports a thing centred at another.
_NEARNESS = np.exp(-((((_PLACES[:, None] - _PLACES) ** 2).sum(axis=2) / 24) ** 2)).astype(np.float32)


class View(NamedTuple):
    vectors: np.ndarray
    weights: np.ndarray  # They sum to 1.
    compact: bool  # Whether its matches must lie close together in a photo.


class PatchMatch(NamedTuple):
    scores: np.ndarray  # Rows × views, in 0..1.
    regions: np.ndarray  # Left, top, right and bottom of the matches, as shares of the photo.


def part_view(picture: ExamplePicture, tower: ImageTower) -> View:
    aspect = picture.asked.width / picture.asked.height
    columns, rows = (int(np.clip(round((_PART_PATCHES * a) ** 0.5), 2, GRID)) for a in (aspect, 1 / aspect))
    vectors = PatchEncoder.shipped().vectors(
        tower.tokens(picture.asked, columns, rows), middle_places(columns, rows)
    )
    weights = centrality(WHOLE_PICTURE, _SPREAD, columns, rows)
    return View(vectors, weights / weights.sum(), True)


def box_view(picture: ExamplePicture, tokens: np.ndarray) -> View:
    """The box's patch vectors, from the `tokens` of the whole picture."""
    weights, vectors = centrality(picture.shares, _SPREAD), PatchEncoder.shipped().vectors(tokens)
    inside, outside = weights > 0.05, weights == 0
    weights = weights[inside]
    if outside.sum() >= 3:
        # Patches that resemble the rest of the picture are probably background, so they count less.
        likeness = np.sort(vectors[inside] @ vectors[outside].T, axis=1)[:, -3:].mean(axis=1)
        weights = weights * np.clip(1 - likeness, 0.05, 1) ** 2
    return View(vectors[inside], weights / weights.sum(), len(weights) < 80)


def candidates(tables: Sequence[Table], views: Sequence[View]) -> np.ndarray:
    """Returns the rows whose patches match the views in the multi-index, best first."""
    encoder = PatchEncoder.shipped()
    vectors, weights = (np.concatenate([view[part] for view in views]) for part in (0, 1))
    likeness = encoder.quantiser.products(vectors)
    budget = max(_LEAST_POSTINGS, int(_POSTINGS * multi_index.photos_in(tables) ** 0.5))
    hits = multi_index.read(
        tables,
        encoder.vocabulary,
        encoder.descriptors(vectors),
        Effort(_LOOKUPS // len(vectors), budget, _HITS, weights),
        lambda features, entries: likeness(features, posted_patch_code(entries)) - _LEAST_VOTING,
    )
    hits = multi_index.best_for_each_photo(hits, hits.features)
    votes = (hits.scores + _LEAST_VOTING) ** 3 * weights[hits.features]

    # Reorder the leading rows, preferring those whose matching patches lie close together.
    leading = np.sort(multi_index.vote(hits.rows, votes)[0][:_MOST_CANDIDATES])
    counted = np.isin(hits.rows, leading)
    photos, places = np.searchsorted(leading, hits.rows[counted]), posted_patch_places(hits.payloads[counted])
    return leading[
        best_first((_heat_map(photos, places, votes[counted], len(leading)) @ _NEARNESS).max(axis=1))
    ]


def _heat_map(photos: np.ndarray, places: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """Sums the weights for each photo and patch position."""
    spots = (photos * GRID**2 + places).ravel()
    return np.bincount(spots, weights.ravel(), count * GRID**2).reshape(count, GRID**2).astype(np.float32)


def rescore(snapshot: Snapshot, views: Sequence[View], rows: np.ndarray, executor: Executor) -> PatchMatch:
    """Scores the rows by all their patches. Half are done on the executor, which is idle by now."""
    codes = snapshot.embedding_codes.fine("patches", rows)
    later = executor.submit(_match, views, codes[(len(rows) + 1) // 2 :])
    halves = _match(views, codes[: (len(rows) + 1) // 2]), later.result()
    return PatchMatch(*map(np.concatenate, zip(*halves, strict=True)))


def usual_score(scores: np.ndarray) -> float:
    """What the views score with a photo that only resembles them, from the scores of the first candidates.

    Blank paper, sky and lettering match in many photos. Too few scores are padded with a usual one.
    """
    missing = max(_LEAST_CANDIDATES - len(scores), 0)
    return float(np.median(np.append(scores, np.full(missing, USUAL_SCORE))))


def _match(views: Sequence[View], codes: np.ndarray) -> PatchMatch:
    """Each query patch takes its best match among all of a photo's patches."""
    patches = PatchEncoder.shipped().decode(codes.reshape(-1, codes.shape[-1]))
    scores, heats = [], []
    for view in views:
        likeness = (view.vectors @ patches.T).reshape(len(view.vectors), len(codes), GRID**2)
        places = likeness.argmax(axis=2)
        best = np.maximum(np.take_along_axis(likeness, places[..., None], axis=2)[..., 0], 0)
        heat = _heat_map(np.arange(len(codes)), places, best**3 * view.weights[:, None], len(codes))
        if view.compact:
            heat = heat * _NEARNESS[(heat @ _NEARNESS).argmax(axis=1)]
        scores.append(heat.sum(axis=1))
        heats.append(heat)
    return PatchMatch(np.column_stack(scores), _regions(np.sum(heats, axis=0)))


def _regions(heat: np.ndarray) -> np.ndarray:
    shares = heat / np.maximum(heat.sum(axis=1, keepdims=True), 1e-12)
    centres = (_PLACES[:, ::-1] + 0.5) / GRID
    middle = shares @ centres
    reach = 2.2 * np.sqrt(np.maximum(shares @ centres**2 - middle**2, 0) + 1 / (12 * GRID**2))
    return np.hstack([middle - reach, middle + reach])
