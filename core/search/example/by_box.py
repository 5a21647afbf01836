"""Finds the thing in a box, at any size and in any surroundings.

Regions and the subject say what it is. Keypoints and patches add to that only where they stand out, so the
mix follows the query: a box without texture gets nothing from keypoints, and a plain one whose patches match
in every photo gets nothing from patches.
"""

from collections.abc import Iterable
from concurrent.futures import Executor, Future

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.regions import REGIONS
from core.analysers.regions.encoder import RegionEncoder
from core.search.evidence import Evidence, shortlisted
from core.search.example import by_fused_codes, by_keypoints, by_patches
from core.search.example.example_features import ExampleFeatures
from core.search.regions import local_attributes
from core.search.regions.expectation import expected
from core.search.regions.places import boxes_of, outlines
from core.storage.snapshot import Snapshot
from core.vectors.geometry import Agreement
from core.vectors.normalise import unit
from core.vectors.ordering import best_first

# Fitted on every other query of the logos, objects and COIL sets together.
CUT = 7.17
WEIGHTS = {"regions": 8.0, "subject": 3.9, "patches": 11.2, "keypoints": 1.55}

_REGION_BY_SUBJECT = (0.68, 0.17)  # The slope and intercept of the usual best region's cosine.
_CLEAR_DIFFERENCE = 0.1
_BY_SUBJECT = 240  # So many photos of each source have their regions scored at first.
_BY_ATTRIBUTES = 120
_BY_PATCHES = 80
_BATCH = 40
_MOST_RESCORED = 2000
EXPANDED_BY = 8
_EXPANDED_FROM, _EXPANDED_FULLY = -0.5, 1.0
_OWN_WEIGHT = 2  # In the expanded query, the box counts for so many matches.
_PATCH_OUTLINE_FROM = 0.1


class _Candidates:
    """The photos that are scored closely, and each signal for them. NaN stands for "not scored"."""

    def __init__(
        self, snapshot: Snapshot, example: ExampleFeatures, agreements: dict[int, Agreement]
    ) -> None:
        self._snapshot, self._example, self._agreements = snapshot, example, agreements
        self._codes, self._encoder, self._query = (
            snapshot.codes(REGIONS),
            RegionEncoder.shipped(),
            example.region,
        )
        self.rows = np.empty(0, np.intp)
        self._subjects, self._keypoints, self._patches = np.empty((3, 0), np.float32)
        self._patch_bounds = np.empty((0, 4), np.float32)
        self._records = self._codes.records(self.rows)  # Of those rows that have regions.
        self._cosines = self._encoder.cosines(self._records, self._query)
        self._usual_patches = 0.0

    def add(self, rows: np.ndarray) -> None:
        snapshot = self._snapshot
        rows = np.setdiff1d(rows, self.rows)
        subjects, embedded = np.zeros(len(rows), np.float32), snapshot.embedding_codes.present[rows]
        vectors = AttributeEncoder.shipped().vectors(snapshot.embeddings(rows[embedded]))
        subjects[embedded] = vectors @ self._example.subject
        support = [self._agreements[row].support if row in self._agreements else 0 for row in rows.tolist()]
        records = self._codes.records(rows[self._codes.present[rows]])
        self.rows, self._subjects = np.append(self.rows, rows), np.append(self._subjects, subjects)
        self._keypoints = np.append(self._keypoints, np.log1p(support))
        self._patches = np.append(self._patches, np.full(len(rows), np.nan))
        self._patch_bounds = np.vstack([self._patch_bounds, np.zeros((len(rows), 4))])
        self._records = np.concatenate([self._records, records])
        self._cosines = np.vstack([self._cosines, self._encoder.cosines(records, self._query)])

    def add_patches(self, rows: np.ndarray, executor: Executor) -> None:
        """The first call shows how well the box's patches match in just any photo."""
        self.add(rows)
        unscored = np.isin(self.rows, rows) & np.isnan(self._patches)
        wanted = np.flatnonzero(unscored & self._snapshot.embedding_codes.present[self.rows])
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            scores, bounds = by_patches.rescore(
                self._snapshot, self._example.views, self.rows[batch], executor
            )
            self._patches[batch], self._patch_bounds[batch] = np.sqrt(scores).mean(axis=1), bounds
        self._usual_patches = self._usual_patches or by_patches.usual_score(self._patches[wanted])

    def expected_regions(self, subjects: np.ndarray) -> np.ndarray:
        known = np.polyval(_REGION_BY_SUBJECT, self._subjects[self._codes.present[self.rows]])
        guesses = np.polyval(_REGION_BY_SUBJECT, subjects)
        return expected(guesses, known, self._cosines.max(axis=1), _CLEAR_DIFFERENCE)

    def scores(self) -> np.ndarray:
        regions = self.expected_regions(self._subjects)
        regions[self._codes.present[self.rows]] = self._cosines.max(axis=1)
        return _total(self._subjects, regions, self._patch_gains(), self._keypoints)

    def expand_query(self, own_row: int | None) -> None:
        """Adds the best matches' regions to the query, which so takes in other views of the thing."""
        coded = self._codes.present[self.rows]
        scores = np.where(self.rows == own_row, -np.inf, self.scores())[coded]
        leading = best_first(scores)[:EXPANDED_BY]
        trust = np.interp(scores[leading], (_EXPANDED_FROM, _EXPANDED_FULLY), (0, 1))
        if trust.any():
            found = [self._encoder.vectors(self._records[at])[self._cosines[at].argmax()] for at in leading]
            self._query = unit(_OWN_WEIGHT * self._query + trust @ self._encoder.whitened(np.array(found)))
            self._cosines = self._encoder.cosines(self._records, self._query)

    def bounds(self) -> np.ndarray:
        """Where the thing is in each photo: by its patches where they match well, or else by its regions."""
        bounds, coded = self._patch_bounds.copy(), self._codes.present[self.rows]
        by_regions = coded & (self._patch_gains() < _PATCH_OUTLINE_FROM)
        bounds[by_regions] = outlines(self._records[by_regions[coded]], self._cosines[by_regions[coded]])
        return bounds

    def _patch_gains(self) -> np.ndarray:
        return np.fmax(self._patches - self._usual_patches, 0)


def _total(
    subjects: np.ndarray,
    regions: np.ndarray,
    patches: np.ndarray | float = 0,
    keypoints: np.ndarray | float = 0,
) -> np.ndarray:
    local = WEIGHTS["patches"] * patches + WEIGHTS["keypoints"] * keypoints
    return WEIGHTS["subject"] * subjects + WEIGHTS["regions"] * regions + local - CUT


def by_box(
    snapshot: Snapshot,
    example: ExampleFeatures,
    allowed: np.ndarray,
    own_row: int | None,
    voting: Future[np.ndarray],
    agreeing: Iterable[dict[int, Agreement]],
    executor: Executor,
) -> tuple[Evidence, dict[int, Agreement]]:
    """`voting` gives the patch index's rows, and `agreeing` the keypoints' matches, once they are ready."""
    query, subjects = by_fused_codes.FusedQuery(example.subject, None, 1, 0), np.empty(0)
    listed = np.empty(0, np.intp)

    def score_best(count: int) -> tuple[np.ndarray, np.ndarray]:
        nonlocal listed, subjects
        listed, subjects = by_fused_codes.best(snapshot, query, allowed, count)
        return listed, _total(subjects, np.polyval(_REGION_BY_SUBJECT, subjects))

    evidence = shortlisted(len(snapshot), score_best)
    by_subject = listed[best_first(subjects)[:_MOST_RESCORED]]
    weights = example.region * RegionEncoder.shipped().whitening
    by_attributes = local_attributes.likely_rows(snapshot, weights, allowed, _MOST_RESCORED)[0]
    agreements, voted = by_keypoints.better_side(*agreeing), voting.result()

    found = _Candidates(snapshot, example, agreements)
    by_keypoints_rows = np.array(list(agreements), np.intp)
    found.add(np.concatenate([by_subject[:_BY_SUBJECT], by_attributes[:_BY_ATTRIBUTES], by_keypoints_rows]))
    leading = found.rows[best_first(found.scores())]
    found.add_patches(np.concatenate([voted[:_BY_PATCHES], leading[:_BY_PATCHES]]), executor)
    found.expand_query(own_row)
    for queue in (voted, by_subject, by_attributes):
        # Go on down each list for as long as it gives sure matches.
        for start in range(0, min(len(queue), _MOST_RESCORED), _BATCH):
            batch = queue[start : start + _BATCH]
            if queue is voted:
                found.add_patches(batch, executor)
            found.add(batch)
            if not (found.scores()[np.isin(found.rows, batch)] > 0).any():
                break

    evidence.scores[listed] = _total(subjects, found.expected_regions(subjects))
    evidence.scores[found.rows] = scores = found.scores()
    evidence.boxes = boxes_of(snapshot, found.rows[scores > 0], found.bounds()[scores > 0])
    return evidence, agreements
