"""Finds photos by words: in what they show, and in their text."""

import numpy as np

from core.encoding.attributes import AttributeEncoder
from core.index.scan import scan
from core.library.snapshot import Snapshot
from core.search.evidence import Evidence, shortlisted
from core.search.results import Reason
from core.search.text_match import TextMatch

# All in cosines, and calibrated on caption words of Flickr8k (docs/how-it-works.md).
_STEP = 0.02
_USUAL_LEVEL = 0.09
_USUAL_AFFINITY = 0.035
_LEAST_SURE = 0.075
_BELOW_PEAK = 0.025
_PRESENT_FROM = -0.002

_TEXT_WEIGHT = 4.0


def plain_products(
    snapshot: Snapshot, vector: np.ndarray, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose embeddings have the greatest products with the vector, and those exact products."""
    encoder, quick = AttributeEncoder.shipped(), snapshot.quick
    query = vector @ encoder.plain_axes.axes
    rows, _ = scan(
        encoder.plain_quantiser.centroids, query, quick.column("plain"), allowed & quick.present, count
    )
    return rows, snapshot.embeddings(rows) @ vector


def margins(cosines: np.ndarray, levels: np.ndarray, affinity: float) -> np.ndarray:
    """How far each photo is above the cut-off. `affinity` is the words' cosine with the average photo.

    No one threshold suits all words. So the cut lies a fixed way below the best matches, which shows what
    these words reach when they are right; but it rises above them all unless, in some photo, the words
    come up to that photo's own best concepts.
    """
    if not len(cosines):
        return cosines
    scores = cosines - (levels - _USUAL_LEVEL) / 2
    ranked = -np.sort(-scores)
    peak = ranked[: max(4, np.count_nonzero(scores > _LEAST_SURE) // 10)].mean()
    ease = 0.3 * (affinity - _USUAL_AFFINITY)
    presence = (cosines - levels).max() - ease - _PRESENT_FROM
    cut = max(peak - _BELOW_PEAK, _LEAST_SURE + ease, ranked[0] - 2.5 * presence)
    return (scores - min(cut, max(ranked[0], _LEAST_SURE) + _STEP / 4)) / _STEP


def by_subject(snapshot: Snapshot, embedding: np.ndarray, allowed: np.ndarray) -> Evidence:
    affinity = float(AttributeEncoder.shipped().plain_axes.mean @ embedding)

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        rows, cosines = plain_products(snapshot, embedding, allowed, count)
        return rows, margins(cosines, snapshot.quick.column("level")[rows], affinity)

    evidence = Evidence.none(len(snapshot))
    rows, scores = shortlisted(score_best)
    evidence.scores[rows] = scores
    return evidence


def add_text(evidence: Evidence, snapshot: Snapshot, match: TextMatch) -> Evidence:
    """A photo whose text has all the words is a sure match, whatever it shows."""
    rows = snapshot.rows_of(match.ids)
    shown = evidence.scores[rows]
    ranked = evidence.scores[np.isfinite(evidence.scores)]
    # A photo that still waits for the network counts as a middling one; one that missed the shortlist, as its last.
    middling, last = (
        (min(np.median(ranked), -2), min(ranked.min(), -2)) if len(ranked) else (-_TEXT_WEIGHT,) * 2
    )
    base = np.where(np.isfinite(shown), shown, np.where(snapshot.quick.present[rows], last, middling))
    base = np.where(match.coverage == 1, np.logaddexp(0, 2 * base) / 2 + 0.5, base)
    evidence.scores[rows] = base + _TEXT_WEIGHT * match.scores * np.sqrt(match.coverage)
    evidence.reasons[rows[(match.coverage == 1) | (shown <= 0)]] = Reason.MATCHING_CAPTION
    return evidence
