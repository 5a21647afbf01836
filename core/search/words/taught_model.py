"""What a taught concept's marks say to look for: a subject, a region, and how closely they must match."""

from typing import NamedTuple

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.regions import REGIONS
from core.analysers.regions.encoder import RegionEncoder
from core.analysers.regions.records import REGION_COUNT
from core.models.siglip.file_names import PREPARED_VERSION
from core.search.regions.places import BOX_SPREAD, WHOLE_PICTURE, centrality
from core.storage import collections
from core.storage.snapshot import Snapshot
from core.vectors.normalise import unit

# Fitted on every other subject, object, logo and caption word together.
_LEAST_CUT, _CUT_BY_LEVEL = 0.15, 0.6
_REGION_SHARES = (0.5, 0.8)  # With no box, and with a box on every right photo.

_LEVEL_OF_ONE_PHOTO = 0.7
_WRONG_MARGIN = 0.15
_RIDGE = 0.1
_MOST_PHOTOS = 30  # Of the right ones, and of the wrong ones, whose regions are read.
_PHOTO_SPREAD = 0.8
_SHARPNESS = 10


class Prototype(NamedTuple):
    vector: np.ndarray
    cut: float  # The least product of a sure match.


class TaughtModel(NamedTuple):
    subject: Prototype
    region: Prototype | None  # None while no right photo has region codes.
    region_share: float


def _prototype(right: np.ndarray, wrong: np.ndarray) -> Prototype:
    """The mean of the right vectors. The more alike they are, the closer a sure match has to be.

    So two photos of one dog ask for that dog, and two photos of different dogs for any dog.
    """
    vector, count = unit(right.mean(axis=0)), len(right)
    level = _LEVEL_OF_ONE_PHOTO  # The expected product of a further right photo.
    if count > 1:
        pairs = max((np.square(right.sum(axis=0)).sum() - count) / (count * (count - 1)), 0)
        level = pairs * np.sqrt(count / (1 + (count - 1) * pairs))
    cut = float(_LEAST_CUT + _CUT_BY_LEVEL * level)
    # Subtract what sets each wrong photo apart from the right ones, until it falls well below the cut.
    excess = wrong @ vector - cut + _WRONG_MARGIN
    apart = wrong[excess > 0] - np.outer(wrong[excess > 0] @ vector, vector)
    amounts = np.linalg.solve(apart @ apart.T + _RIDGE * np.eye(len(apart)), excess[excess > 0])
    return Prototype((vector - amounts @ apart).astype(np.float32), cut)


def _things(records: np.ndarray, embeddings: np.ndarray, bounds: list[bytes | None]) -> np.ndarray:
    """The thing in each right photo, as a whitened region vector.

    It is what lies in the box. Without one, it is what the photo is mainly of and the others also show.
    """
    encoder, mean = RegionEncoder.shipped(), AttributeEncoder.shipped().plain_axes.mean
    photos = np.array([encoder.whitened(encoder.vectors(record)) for record in records])
    subjects = encoder.whitened((embeddings - mean) @ encoder.reduction.axes)
    things = []
    for number, (regions, box) in enumerate(zip(photos, bounds, strict=True)):
        by_patch = (
            centrality(np.frombuffer(box, "<f4"), BOX_SPREAD)
            if box
            else centrality(WHOLE_PICTURE, _PHOTO_SPREAD)
        )
        weights = np.bincount(records[number]["region_of_patch"], by_patch, REGION_COUNT)
        if not box:
            others = np.delete(photos, number, axis=0)
            shared = (others @ regions.T).max(axis=1).sum(axis=0) / max(len(others), 1)
            weights *= np.exp(_SHARPNESS * (shared + regions @ subjects[number]))
        things.append(weights @ regions)
    return unit(np.array(things))


def taught_model(snapshot: Snapshot, name: str, marks: dict[int, bool]) -> TaughtModel:
    """The concept needs a right mark of this model. Only photos that are still there give their regions."""
    stored = collections.marked_embeddings(snapshot.db, name, PREPARED_VERSION)
    is_right = np.array([right for right, _ in stored], bool)
    embeddings = np.array([np.frombuffer(embedding, np.float16) for _, embedding in stored], np.float32)
    subjects = AttributeEncoder.shipped().vectors(embeddings)
    subject = _prototype(subjects[is_right], subjects[~is_right])

    codes, encoder = snapshot.codes(REGIONS), RegionEncoder.shipped()
    boxes = collections.marked_bounds(snapshot.db, name)
    items = np.array(sorted(marks, key=lambda item: item not in boxes), int)
    rows, verdicts = snapshot.rows_of(items), np.array([marks[item] for item in items.tolist()], bool)
    coded = codes.present[rows] & snapshot.embedding_codes.present[rows]
    right, wrong = (np.flatnonzero(coded & (verdicts == verdict))[:_MOST_PHOTOS] for verdict in (True, False))
    if not len(right):
        return TaughtModel(subject, None, 0)
    bounds = [boxes.get(item) for item in items[right].tolist()]
    things = _things(codes.records(rows[right]), snapshot.embeddings(rows[right]), bounds)
    lookalikes = np.empty((len(wrong), things.shape[1]), np.float32)
    for number, record in enumerate(codes.records(rows[wrong])):
        regions = encoder.whitened(encoder.vectors(record))
        lookalikes[number] = regions[(regions @ things.sum(axis=0)).argmax()]
    boxed = np.mean([box is not None for box in bounds])
    return TaughtModel(
        subject, _prototype(things, lookalikes), float(np.interp(boxed, (0, 1), _REGION_SHARES))
    )
