"""Fuses what each signal says about an example into one ranking."""

from dataclasses import dataclass

import numpy as np

from core.encoding.attributes import AttributeEncoder
from core.encoding.keypoint_codes import KeypointEncoder
from core.encoding.look_codes import LookEncoder
from core.features.keypoints import working_pixels
from core.index.geometry import Agreement, mapped_bounds
from core.index.scan import scan
from core.library.snapshot import Snapshot
from core.photos.box import Box
from core.search import by_fused, by_keypoints, by_patches
from core.search.described import Described
from core.search.evidence import Evidence, shortlisted
from core.search.example_picture import within
from core.search.query import Match
from core.search.results import Reason
from core.search.same_picture import same_pictures

VERIFIED = 10.0  # Added to a match whose keypoints fit closely.
SAME_PICTURE = 100.0

_BATCH = 40
_LIKELY_COPIES = 4
_FISHER_BY_SUBJECT = 0.2  # What a photo's Fisher product is on average, for its attribute product.
_SUBJECT_BY_FISHER = 2.0
_SAME_SUBJECT = 0.4
_RIVALS = 60


@dataclass(frozen=True)
class Weights:
    """Chosen on one half of the benchmark's scenes and objects. Above `cut`, a match is sure."""

    cut: float
    subject: float = 0
    fisher: float = 0
    patches: float = 0
    keypoints: float = 0


WHOLE = Weights(cut=4.5, subject=6, fisher=6, patches=18, keypoints=1)
BOXED = Weights(cut=8.6, subject=1.5, patches=32, keypoints=0.8)
SUBJECT = Weights(cut=2.7, subject=6)
DETAILS = Weights(cut=3.3, fisher=8, keypoints=2)


def _weights(example: Described, match: Match) -> Weights:
    if match == Match.DETAILS or not example.tower:
        return DETAILS
    if match == Match.SUBJECT or example.is_blank:
        return SUBJECT
    return BOXED if example.picture.box else WHOLE


def _by_fused_codes(
    snapshot: Snapshot, example: Described, weights: Weights, allowed: np.ndarray
) -> Evidence:
    subject = example.subject if weights.subject else None
    fisher = example.fisher if weights.fisher else None
    reason = Reason.SIMILAR_SUBJECT if weights.subject else Reason.SIMILAR_DETAILS
    if subject is None and fisher is None:
        return Evidence.none(len(snapshot), reason)
    query = by_fused.FusedQuery(subject, fisher, weights.subject, weights.fisher)

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        rows = by_fused.shortlist(snapshot, query, allowed, count)
        subjects, fishers = np.transpose(by_fused.rescore(snapshot, query, rows))
        # A block that is missing counts for what the other one predicts, so waiting neither helps nor hurts.
        fishers = np.where(np.isnan(fishers), subjects * _FISHER_BY_SUBJECT, fishers)
        subjects = np.where(np.isnan(subjects), fishers * _SUBJECT_BY_FISHER, subjects)
        return rows, weights.subject * subjects + weights.fisher * fishers - weights.cut

    return shortlisted(len(snapshot), score_best, reason)


def _include(evidence: Evidence, rows: np.ndarray, weights: Weights) -> None:
    """Rows that missed the shortlist start as unrelated photos do."""
    evidence.scores[rows[np.isneginf(evidence.scores[rows])]] = -weights.cut


def _add_keypoints(
    evidence: Evidence, snapshot: Snapshot, example: Described, weights: Weights, allowed: np.ndarray
) -> dict[int, Agreement]:
    tables = snapshot.detail.tables(allowed)
    agreements = by_keypoints.search(tables, KeypointEncoder.shipped(), example.sides, snapshot.aspects)
    _include(evidence, np.array(list(agreements), int), weights)
    for row, agreement in agreements.items():
        evidence.scores[row] += weights.keypoints * np.log1p(agreement.support)
    return agreements


def _outline(evidence: Evidence, snapshot: Snapshot, rows: np.ndarray, regions: np.ndarray) -> None:
    for row, region in zip(rows.tolist(), regions, strict=True):
        if evidence.scores[row] > 0:
            size = snapshot.size(row)
            evidence.reasons[row] = Reason.SAME_OBJECT
            evidence.boxes[row] = within(size, *region * np.tile(size, 2))


def _add_patches(
    evidence: Evidence, snapshot: Snapshot, example: Described, weights: Weights, allowed: np.ndarray
) -> None:
    """Rescores the best by votes and the best so far, in batches, for as long as they keep matching."""
    so_far = evidence.best(len(snapshot))
    queues = [
        by_patches.candidates(snapshot, example.views, allowed),
        so_far[snapshot.quick.present[so_far]],
    ]
    gains = np.full(len(snapshot), np.nan)
    for queue in queues:
        for start in range(0, len(queue), _BATCH):
            batch = queue[start : start + _BATCH]
            rows = batch[np.isnan(gains[batch])]
            if len(rows):
                scores, regions = by_patches.rescore(snapshot, example.views, rows)
                gains[rows] = weights.patches * np.sqrt(scores).mean(axis=1)
                _include(evidence, rows, weights)
                evidence.scores[rows] += gains[rows]
                if example.picture.box:
                    _outline(evidence, snapshot, rows, regions)
            if start and not (evidence.scores[batch] > 0).any():
                break
    if not np.isnan(gains).all():
        evidence.scores[np.isnan(gains)] += np.nanmin(gains)


def _prefer_own_scene(evidence: Evidence, snapshot: Snapshot, subject: np.ndarray) -> None:
    """Among photos of the example's subject, one that is very like the others is more likely of their scene.

    The photos only trade scores, so as many are sure as before.
    """
    rows = evidence.best(_RIVALS)
    rows = rows[snapshot.quick.present[rows]]
    vectors = AttributeEncoder.shipped().vectors(snapshot.embeddings(rows))
    alike = vectors @ subject >= _SAME_SUBJECT
    if len(rows) > 4:
        crowding = np.sort(vectors[alike] @ vectors.T, axis=1)[:, -4:-1].mean(axis=1)
        scores = evidence.scores[rows[alike]]
        evidence.scores[rows[alike][np.argsort(4 * crowding - scores, kind="stable")]] = scores


def _region(snapshot: Snapshot, example: Described, row: int, transform: np.ndarray) -> Box:
    size = snapshot.size(row)
    bounds = mapped_bounds(transform, example.picture.bounds / example.picture.length)
    return within(size, *bounds * (size[0] * size[1]) ** 0.5)


def _promote(
    evidence: Evidence,
    snapshot: Snapshot,
    example: Described,
    agreements: dict[int, Agreement],
    itself: int | None,
) -> None:
    likely = evidence.best(_LIKELY_COPIES).tolist()
    for row, agreement in agreements.items():
        if agreement.inliers >= by_keypoints.VERIFIED_INLIERS and evidence.scores[row] > 0:
            evidence.scores[row] += VERIFIED
            evidence.reasons[row] = Reason.SAME_OBJECT
            evidence.boxes[row] = _region(snapshot, example, row, agreement.transform)
    if example.picture.box:  # A copy in which the thing is covered up is no match.
        agreements = {row: agreement for row, agreement in agreements.items() if evidence.scores[row] > 0}
        likely = [row for row in likely if evidence.scores[row] > 0]
    copies = same_pictures(snapshot, example, agreements, likely)
    if itself is not None:
        copies[itself] = np.eye(2, 3)
    for row, transform in copies.items():
        evidence.boxes[row] = box = _region(snapshot, example, row, transform)
        # The most pixels lead. Sizes within a few percent count as equal, and the closer match then leads.
        closeness = 0.99 if row == itself else 0.5 + np.arctan(evidence.scores[row] / 20) / 4
        evidence.scores[row] = SAME_PICTURE + round(16 * np.log1p(box.width * box.height)) + closeness
        evidence.reasons[row] = Reason.SAME_PICTURE


def _add_originals(evidence: Evidence, of_inset: Evidence) -> None:
    """A small photo on a large page gets too few of the page's keypoints, so it is looked for on its own."""
    for row in np.flatnonzero(
        (of_inset.reasons == Reason.SAME_PICTURE) & (evidence.reasons != Reason.SAME_PICTURE)
    ):
        evidence.scores[row], evidence.reasons[row] = of_inset.scores[row], Reason.SAME_PICTURE
        evidence.boxes.pop(int(row), None)


def by_look(snapshot: Snapshot, example: Described, allowed: np.ndarray) -> Evidence:
    encoder, detail = LookEncoder.shipped(), snapshot.detail
    vector = encoder.vector(working_pixels(example.picture.asked))

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        rows, products = scan(
            encoder.quantiser.centroids, vector, detail.column("look"), allowed & detail.present, count
        )
        return rows, 8 * (products - 0.45)

    return shortlisted(len(snapshot), score_best, Reason.SIMILAR_LOOK)


def by_example(
    snapshot: Snapshot,
    example: Described,
    match: Match,
    allowed: np.ndarray,
    itself: int | None,
    promote: bool,
) -> Evidence:
    """`itself` is the example's own row. With `promote`, verified matches and copies go first."""
    if match == Match.LOOK:
        return by_look(snapshot, example, allowed)
    weights = _weights(example, match)
    evidence = _by_fused_codes(snapshot, example, weights, allowed)
    if weights.keypoints:
        agreements = _add_keypoints(evidence, snapshot, example, weights, allowed)
        if weights.patches:
            _add_patches(evidence, snapshot, example, weights, allowed)
        if weights is WHOLE and example.subject is not None:
            _prefer_own_scene(evidence, snapshot, example.subject)
        if promote:
            _promote(evidence, snapshot, example, agreements, itself)
            if example.inset and set(np.flatnonzero(evidence.reasons == Reason.SAME_PICTURE)) <= {itself}:
                _add_originals(evidence, by_example(snapshot, example.inset, match, allowed, None, promote))
    whole = [
        row
        for row, box in evidence.boxes.items()
        if box.width * box.height > 0.9 * np.prod(snapshot.size(row))
    ]
    for row in whole:
        del evidence.boxes[row]
    return evidence
