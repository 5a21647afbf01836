"""Grouping, correcting and searching in a library of synthetic faces."""

import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import psutil

from benchmarks.people.grouping import b_cubed
from benchmarks.report import Figure
from core.analysers.faces import FACES
from core.analysers.faces.records import DIMENSIONS, FACE_RECORD
from core.engine import Engine
from core.people.update import group_new_faces
from core.progress import Control
from core.query.query import Query
from core.storage import code_tables
from core.vectors.normalise import unit

_PHOTOS = 100_000  # With two faces each.
_ACQUAINTANCES = 2000
_STRANGERS = 0.25  # Their share of the faces. Each is seen once.
_LIKENESS = 0.6  # The cosine between two faces of one person, about as on faces/.


class _Crowd:
    """A few people are in many photos, and many are in a few."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        self._engine, self._rng = engine, np.random.default_rng(0)
        self._centres = unit(self._rng.standard_normal((_ACQUAINTANCES, DIMENSIONS)))
        self.truth: list[str] = []
        engine.folders.add(folder)

    def add(self, photos: int) -> None:
        rng, count, first = self._rng, 2 * photos, len(self.truth) // 2 + 1
        weights = 1 / np.arange(1, _ACQUAINTANCES + 1)
        people = rng.choice(_ACQUAINTANCES, count, p=weights / weights.sum())
        is_stranger = rng.random(count) < _STRANGERS
        is_stranger[1::2] |= people[1::2] == people[::2]
        vectors = unit(rng.standard_normal((count, DIMENSIONS), np.float32)) * (1 - _LIKENESS) ** 0.5
        vectors[~is_stranger] += self._centres[people[~is_stranger]] * _LIKENESS**0.5
        records = np.zeros(count, FACE_RECORD)
        records["box"] = np.tile([(1000, 1000, 2000, 2000), (5000, 1000, 2000, 2000)], (photos, 1))
        records["quality"] = rng.uniform(0.75, 2, count)
        records["embedding"] = vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)
        self.truth += ["" if strange else str(one) for one, strange in zip(people, is_stranger, strict=True)]
        with self._engine.catalogue.transaction() as db:
            for item, pair in enumerate(records.reshape(photos, 2), first):
                db.execute(
                    "INSERT INTO items (id, width, height, format, taken) VALUES"
                    " (?1, 4000, 3000, 'jpeg', strftime('%Y-%m-%dT%H:%M:%S', 1e9 + ?1 * 6000, 'unixepoch'))",
                    (item,),
                )
                db.execute("INSERT INTO frames (id, item) VALUES (?1, ?1)", (item,))
                db.execute(
                    "INSERT INTO files (item, folder, directory, path, size, mtime_ns, digest)"
                    " VALUES (?1, 1, 1, CAST('/' || ?1 AS BLOB), ?1, 0, randomblob(16))",
                    (item,),
                )
                code_tables.store(db, FACES, item, pair.tobytes())


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def scale(data: Path, work: Path) -> Iterator[Figure]:
    """Times are the processor's, summed over threads."""
    import resource

    shutil.rmtree(work / "people-scale", ignore_errors=True)
    (empty := work / "people-scale" / "photos").mkdir(parents=True)
    with Engine(work / "people-scale" / "library") as engine:

        def group() -> None:
            group_new_faces(engine.catalogue, lambda _: None, Control())

        crowd, people = _Crowd(engine, empty), engine.people
        crowd.add(_PHOTOS)
        yield Figure(f"First grouping of {2 * _PHOTOS:,} faces", _seconds(group), "s", "under 600")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if psutil.MACOS else 1024)
        yield Figure("… the process's peak memory", peak / 1e6, "MB", "under 1,000")
        with engine.catalogue.reading() as db:
            found = [one or -id_ for id_, one in db.execute("SELECT id, person FROM faces ORDER BY item, id")]
        recurring = {person for person, count in Counter(crowd.truth).items() if person and count > 1}
        for measure, value in zip(
            ("precision", "recall"), b_cubed(found, crowd.truth, recurring), strict=True
        ):
            yield Figure(f"… {measure}", value)
        crowd.add(100)
        yield Figure("Grouping 100 more photos", _seconds(group), "s", "under 5")
        yield Figure("Listing the people", _seconds(people.all), "s")
        most = people.all()[0]
        yield Figure(
            f"Naming someone in {most.photos:,} photos", _seconds(lambda: people.name(most.id, "Emma")), "s"
        )
        yield Figure("Choosing questions about them", _seconds(lambda: people.questions(most.id)), "s")
        engine.searcher.search(Query())
        search = _seconds(lambda: engine.searcher.search(Query("person:Emma")))
        yield Figure("Searching for their photos", 1000 * search, "ms", "under 150")
