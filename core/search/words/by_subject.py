"""Finds photos by words: in what they show, and in their text."""

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.progress import Control
from core.search.evidence import Evidence, shortlisted
from core.search.results import Reason
from core.search.words.by_text import TextMatch
from core.storage.snapshot import Snapshot

# All in cosines, and calibrated on caption words of Flickr8k (docs/how-it-works.md).
_STEP = 0.02
_USUAL_LEVEL = 0.09
_LEAST_SURE = 0.075
_BELOW_PEAK = 0.025
_SURE_ALONE = 0.014  # Above a photo's own level.

_TEXT_WEIGHT = 3.0
_RESCORED = 400
_MEDIAN_OF = 5000


class PlainProducts:
    """Finds the rows whose embeddings have the greatest products with a vector."""

    def __init__(self, snapshot: Snapshot, vector: np.ndarray, allowed: np.ndarray) -> None:
        self._codes, self._vector, self._allowed = snapshot.embedding_codes, vector, allowed
        self._exact: dict[int, float] = {}  # A longer list starts with much the same rows.

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows and their products, of which the first are exact."""
        encoder, vector = AttributeEncoder.shipped(), self._vector
        query = vector @ encoder.plain_axes.axes
        rows, products = self._codes.best("plain", encoder.plain_quantiser, query, self._allowed, count)
        products += encoder.plain_axes.mean @ vector
        leading = rows[:_RESCORED].tolist()
        new = [row for row in leading if row not in self._exact]
        exact = encoder.products(self._codes.fine("embedding", np.array(new, int)), vector)
        self._exact.update(zip(new, exact.tolist(), strict=True))
        products[:_RESCORED] = [self._exact[row] for row in leading]
        return rows, products


def _mean_of_best(values: np.ndarray, count: int) -> float:
    count = min(count, len(values))
    return float(np.partition(values, -count)[-count:].mean())


def margins(cosines: np.ndarray, levels: np.ndarray, searched: int) -> np.ndarray:
    """How far each photo is above the cut-off, which no one threshold can set for all words.

    A sure match is near the best matches, which show what these words reach when they are right. And the
    words describe it better than its own best concepts do; less is asked once a few photos have shown so
    that the thing is there at all.
    """
    if not len(cosines):
        return cosines
    scores = cosines - (levels - _USUAL_LEVEL) / 2
    peak = _mean_of_best(scores, max(4, int(np.count_nonzero(scores > _LEAST_SURE)) // 10))
    near_peak = scores - max(peak - _BELOW_PEAK, _LEAST_SURE)

    # More photos, more chance resemblances.
    luck = float(np.clip(0.005 * np.log(searched / 1000), -0.025, 0.005))
    own = cosines - levels - luck
    fitting = own - _SURE_ALONE + 3 * max(_mean_of_best(own, 3), 0)
    sure = (near_peak > 0) & (fitting > 0)
    # The others keep their order and move below the cut: well below, if the thing is not there.
    lowered = near_peak - np.where(sure, 0, near_peak).max(initial=0) - (1e-4 if sure.any() else _STEP / 2)
    return np.where(sure, near_peak, lowered) / _STEP


def by_subject(snapshot: Snapshot, embedding: np.ndarray, allowed: np.ndarray, control: Control) -> Evidence:
    products = PlainProducts(snapshot, embedding, allowed)

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        control.checkpoint()
        rows, cosines = products.best(count)
        return rows, margins(
            cosines, snapshot.embedding_codes.column("level")[rows], int(np.count_nonzero(allowed))
        )

    return shortlisted(len(snapshot), score_best)


def add_text(evidence: Evidence, snapshot: Snapshot, match: TextMatch) -> Evidence:
    """A photo whose text has all the words is a sure match, whatever it shows."""
    if not len(match.ids):
        return evidence
    rows = snapshot.rows_of(match.ids)
    shown = evidence.scores[rows]
    ranked = evidence.scores[evidence.ranked()]
    # A photo that waits for the network counts as middling; one that missed the shortlist, as its last.
    middling, last = (
        (min(np.median(ranked[:: 1 + len(ranked) // _MEDIAN_OF]), -2), min(ranked.min(), -2))
        if len(ranked)
        else (-_TEXT_WEIGHT,) * 2
    )
    base = np.where(
        np.isfinite(shown), shown, np.where(snapshot.embedding_codes.present[rows], last, middling)
    )
    base = np.where(match.coverage == 1, np.logaddexp(0, 2 * base) / 2 + 0.5, base)
    evidence.scores[rows] = base + _TEXT_WEIGHT * match.scores
    evidence.reasons[rows[(match.coverage == 1) | (shown <= 0)]] = Reason.MATCHING_CAPTION
    return evidence
