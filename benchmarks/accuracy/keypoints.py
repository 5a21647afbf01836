"""The keypoint multi-index alone on COIL: the shipped mix of descriptors, and others trained alike."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy.bench import Bench, average_precision
from benchmarks.accuracy.examples import object_queries
from benchmarks.report import Figure
from benchmarks.training.encoders import DEFAULT_MIX, Mix, keypoint_encoder
from benchmarks.training.features import keypoints_of
from core.analysers.keypoints import records
from core.analysers.keypoints.detection import detect, working_pixels
from core.analysers.keypoints.encode import encode_keypoints
from core.analysers.keypoints.keypoint_codes import KeypointEncoder
from core.query.query import Example
from core.search.example import by_keypoints
from core.search.example.example_features import QUERY_KEYPOINTS
from core.search.example.example_picture import read_example
from core.vectors import postings
from core.vectors.multi_index import Table

_MIXES: tuple[Mix, ...] = (
    {"sift": (4, 1), "surf": (4, 1)},
    {"sift": (4, 1), "surf": (2, 0.7), "shape": (2, 0.7)},
    {"surf": (6, 1), "colour": (2, 1.5)},
    DEFAULT_MIX,
    {"sift": (4, 0.8), "surf": (2, 0.6), "colour": (2, 1.5)},
    {"sift": (3, 0.7), "surf": (2, 0.5), "shape": (1, 0.5), "colour": (2, 1.5)},
)


def _mean_precision(
    bench: Bench, encoder: KeypointEncoder, tables: list[Table], paths: Sequence[Path], aspects: np.ndarray
) -> float:
    precisions = []
    for _, path, box, views in object_queries(bench):
        picture = read_example(Example(path, box), None, bench.engine.photos)
        sides = by_keypoints.sides_of(
            picture, detect(working_pixels(picture.surroundings), QUERY_KEYPOINTS), encoder
        )
        found = by_keypoints.better_side(
            *(by_keypoints.search(tables, encoder, side, aspects) for side in sides)
        )
        ranked = [paths[row] for row in sorted(found, key=lambda row: -found[row].support)]
        precisions.append(average_precision([other for other in ranked if other != path], views))
    return float(np.mean(precisions))


def keypoints(bench: Bench) -> Iterator[Figure]:
    with bench.engine.searcher.index.reading() as snapshot:
        paths = bench.engine.photos.paths(snapshot.ids)
        tables = snapshot.keypoint_codes.tables(
            np.array([path.parent == bench.folders["coil"] for path in paths])
        )
        value = _mean_precision(bench, KeypointEncoder.shipped(), tables, paths, snapshot.aspects)
    yield Figure("COIL on clutter with the box, the keypoint index alone, mAP", value, "", "0.60")


def mixes(bench: Bench) -> Iterator[Figure]:
    training = keypoints_of(sorted((bench.data / "train").iterdir())[:600])
    paths = sorted(bench.folders["coil"].iterdir())
    photos = keypoints_of(paths)
    aspects = np.array([photo.pixels.shape[1] / photo.pixels.shape[0] for photo in photos])
    for mix in _MIXES:
        encoder, started = keypoint_encoder(training, mix), time.process_time()
        details = [
            bytes(records.GLOBAL_RECORD.itemsize) + encode_keypoints(photo, encoder).tobytes()
            for photo in photos
        ]
        cost = 1000 * (time.process_time() - started) / len(photos)
        table = postings.in_order(
            [records.INDEX.postings_of(detail, row) for row, detail in enumerate(details)]
        )
        tables = [Table(table, postings.cell_starts(table, records.INDEX.cells), np.arange(len(paths)))]
        value = _mean_precision(bench, encoder, tables, paths, aspects)
        yield Figure(f"{' + '.join(mix)}: COIL mAP", value)
        yield Figure("… to encode a photo, SIFT's own time aside", cost, "ms")
