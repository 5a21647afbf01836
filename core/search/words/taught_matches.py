"""Scores photos against a taught concept."""

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.regions import REGIONS
from core.analysers.regions.encoder import RegionEncoder
from core.search.evidence import Evidence, shortlisted
from core.search.regions import local_attributes
from core.search.regions.expectation import expected
from core.search.regions.places import MOST_OUTLINED_AREA, boxes_of, outlines
from core.search.words.by_embedding import PlainProducts
from core.search.words.taught_model import TaughtModel
from core.storage.snapshot import Snapshot

_STEP = 0.1  # In cosines.
_FIRST_BATCH = 200  # From each list.
_MOST_RESCORED = 3200
_CLASSIFIER_WEIGHT = 0.3


def taught_matches(
    snapshot: Snapshot, classifier: np.ndarray, model: TaughtModel, allowed: np.ndarray
) -> Evidence:
    """Scores closely the photos that the classifier and the local attributes list, while they match."""
    products, codes = PlainProducts(snapshot, classifier[:-1], allowed), snapshot.codes(REGIONS)
    listed, verdicts = np.empty(0, np.intp), np.empty(0, np.float32)

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        nonlocal listed, verdicts
        listed, verdicts = products.best(count)
        verdicts = 2 * (verdicts + classifier[-1] + 0.2)
        return listed, verdicts

    evidence, encoder = shortlisted(len(snapshot), score_best), RegionEncoder.shipped()
    queues = [listed]
    if model.region:
        weights = model.region.vector * encoder.whitening
        queues.append(local_attributes.likely_rows(snapshot, weights, allowed, _MOST_RESCORED)[0])
    length = _FIRST_BATCH
    while True:
        rows = np.unique(np.concatenate([queue[:length] for queue in queues]))
        embeddings = snapshot.embeddings(rows)
        scores = AttributeEncoder.shipped().vectors(embeddings) @ model.subject.vector - model.subject.cut
        if model.region:
            coded = codes.present[rows]
            records = codes.records(rows[coded])
            cosines = encoder.cosines(records, model.region.vector)
            exact = cosines.max(axis=1) - model.region.cut
            regions = expected(scores, scores[coded], exact, _STEP).copy()
            regions[coded] = exact
            scores += model.region_share * (regions - scores)
        scores = scores / _STEP + _CLASSIFIER_WEIGHT * (embeddings @ classifier[:-1] + classifier[-1])
        ends = np.concatenate([queue[length * 3 // 4 : length] for queue in queues])
        if length >= _MOST_RESCORED or not (scores[np.isin(rows, ends)] > 0).any():
            break
        length *= 4

    # The classifier ranks the rest of its list. Those just above them show what they would have scored.
    last = slice(max(length - _FIRST_BATCH // 2, 0), length)
    evidence.scores[listed] = expected(
        verdicts, verdicts[last], scores[np.searchsorted(rows, listed[last])], 1
    )
    evidence.scores[rows] = scores
    if model.region:
        sure = scores[coded] > 0
        bounds = outlines(records[sure], cosines[sure])
        evidence.boxes = boxes_of(snapshot, rows[coded][sure], bounds, MOST_OUTLINED_AREA)
    return evidence
