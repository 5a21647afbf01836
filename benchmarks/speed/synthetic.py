"""Large libraries: the test sets' real photos, hidden among made-up ones that the real storage code files."""

import functools
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy.bench import Bench
from benchmarks.speed.filler import Filler
from benchmarks.speed.rows import add_rows
from core.analysers.embedding import EMBEDDING
from core.analysers.keypoints import KEYPOINTS
from core.analysers.regions import REGIONS
from core.engine import Engine
from core.storage.catalogue import Catalogue
from core.storage.code_tables import table_of
from core.storage.segment_writer import update_segments

COPIES_EVERY = 50  # So many made-up photos hold one that is a smaller copy of the one before.

_SOURCES = ("flickr", "holidays", "camera")  # COIL and Things are what is looked for.
_AT_ONCE = 2000


def libraries(bench: Bench, sizes: Iterable[int]) -> Iterator[tuple[int, Path]]:
    """Each grows out of the one before, and is kept for as long as the codes' versions stay."""
    smaller, filler = bench.engine.catalogue.folder, functools.cache(lambda: _filler(bench))
    for size in sorted(sizes):
        library = bench.work / f"synthetic-{size}-{EMBEDDING.version}-{REGIONS.version}-{KEYPOINTS.version}"
        if not library.exists():
            for outdated in bench.work.glob(f"synthetic-{size}-*"):
                shutil.rmtree(outdated)
            draft = shutil.copytree(smaller, library.with_suffix(".draft"))
            _grow(draft, size, bench.work / f"made-up {size}", filler)
            draft.rename(library)
        yield size, library
        smaller = library


def _filler(bench: Bench) -> Filler:
    folders = [bench.folders[name] for name in _SOURCES]
    with bench.engine.searcher.index.reading() as snapshot:
        paths = bench.engine.photos.paths(snapshot.ids)
        return Filler(snapshot, np.flatnonzero([path.parent in folders for path in paths]), seed=0)


def _grow(library: Path, size: int, root: Path, filler: Callable[[], Filler]) -> None:
    with Engine(library) as engine:
        catalogue = engine.catalogue
        ids = add_rows(catalogue, root, size - engine.photos.status().photos, seed=size)
        for start in range(0, len(ids), _AT_ONCE):
            _add_codes(catalogue, ids[start : start + _AT_ONCE], filler())
        update_segments(catalogue, final=True)
        catalogue.shrink()


def _add_codes(catalogue: Catalogue, ids: np.ndarray, filler: Filler) -> None:
    copies = np.arange(1, len(ids), COPIES_EVERY)
    shown = np.arange(len(ids))
    shown[copies] -= 1
    photos, thumbnails = ids.tolist(), filler.thumbnails(len(ids))
    with catalogue.transaction() as db:
        made = *filler.quick(len(ids)), filler.detail(len(ids))
        for analyser, codes in zip((EMBEDDING, REGIONS, KEYPOINTS), made, strict=True):
            db.executemany(
                f"INSERT INTO {table_of(analyser)} (frame, version, data) VALUES (?, ?, ?)",
                (
                    (photo, analyser.version, codes[row].tobytes())
                    for photo, row in zip(photos, shown, strict=True)
                ),
            )
        db.executemany(
            "INSERT INTO thumbnails VALUES (?, ?)",
            zip(photos, (thumbnails[row] for row in shown), strict=True),
        )
        db.executemany(
            """UPDATE items SET (from_camera, width, height) =
                (SELECT 0, width / 2, height / 2 FROM items WHERE id = ?) WHERE id = ?""",
            zip(ids[copies - 1].tolist(), ids[copies].tolist(), strict=True),
        )
