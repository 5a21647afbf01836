"""Turns the evidence for each part of a query into one ordered answer."""

from collections.abc import Sequence

import numpy as np

from core.library.snapshot import Snapshot
from core.search.evidence import UNRANKED, Evidence
from core.search.query import Sort
from core.search.results import Reason, Results

_UNLIKE_FROM = -1.5


def _filled(evidence: Evidence) -> np.ndarray:
    """A photo that missed one part's shortlist counts as that shortlist's last."""
    ranked = np.isfinite(evidence.scores)
    return np.where(ranked, evidence.scores, evidence.scores[ranked].min(initial=-1))


def _with_scores(parts: Sequence[Evidence], scores: np.ndarray) -> Evidence:
    """The part that speaks most for a photo gives the reason."""
    every = np.array([part.scores for part in parts])
    leading = every.argmax(axis=0)
    reasons = np.take_along_axis(np.array([part.reasons for part in parts]), leading[None], axis=0)[0]
    boxes = {row: box for part in parts for row, box in part.boxes.items()}
    return Evidence(np.where(np.isfinite(every).any(axis=0), scores, UNRANKED), reasons, boxes)


def like_any(examples: Sequence[Evidence]) -> Evidence:
    """A photo like one example matches; one that is also like the others leads."""
    if len(examples) == 1:
        return examples[0]
    return _with_scores(examples, np.logaddexp.reduce([_filled(example) for example in examples]))


def all_of(parts: Sequence[Evidence]) -> Evidence:
    """The weakest part counts most. Few photos are sure on every count, so the cut is a little lower."""
    if len(parts) == 1:
        return parts[0]
    scores = np.array([_filled(part) for part in parts])
    return _with_scores(parts, scores.min(axis=0) + np.minimum(scores.max(axis=0), 2) / 2 + 0.5)


def push_down(evidence: Evidence, unlike: Evidence) -> None:
    evidence.scores -= np.maximum(unlike.scores - _UNLIKE_FROM, 0)


def _by_date(snapshot: Snapshot, rows: np.ndarray, sort: Sort) -> np.ndarray:
    seconds = snapshot.taken[rows].astype(np.int64)
    return rows[np.argsort(seconds if sort == Sort.OLDEST else -seconds, kind="stable")]


def results(
    snapshot: Snapshot, evidence: Evidence | None, allowed: np.ndarray, sort: Sort, notice: str
) -> Results:
    """Without evidence, all the allowed photos by date."""
    if evidence is None:
        rows = _by_date(snapshot, np.flatnonzero(allowed), sort)
        sure, scores, reasons, boxes = (
            len(rows),
            np.ones(len(rows)),
            np.full(len(rows), Reason.NONE, np.uint8),
            {},
        )
    else:
        rows = np.flatnonzero(allowed & np.isfinite(evidence.scores))
        rows = rows[np.argsort(-evidence.scores[rows], kind="stable")]
        sure = int(np.count_nonzero(evidence.scores[rows] > 0))
        if sort != Sort.BEST:
            rows[:sure] = _by_date(snapshot, rows[:sure], sort)
        scores = 0.5 + np.arctan(evidence.scores[rows].astype(float) / 2) / np.pi
        reasons = evidence.reasons[rows]
        boxes = {
            int(snapshot.ids[row]): box for row, box in evidence.boxes.items() if box.width and box.height
        }
    columns = snapshot.widths[rows], snapshot.heights[rows], snapshot.taken[rows]
    return Results(snapshot.ids[rows], scores, reasons, *columns, sure, evidence is not None, boxes, notice)
