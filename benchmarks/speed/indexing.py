"""Indexing speed, side by side with the plain way to the same accuracy and with rclip's recipe."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.report import Figure
from benchmarks.speed import baselines, previews, worker_memory
from core.engine import Engine
from core.indexing.capacity import default_workers
from core.models.siglip.encoders import ImageTower


@contextmanager
def _copies(originals: Sequence[Path], count: int) -> Iterator[list[Path]]:
    """Makes temporary copies of the photos. No two files are the same, so no work can be shared."""
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for number in range(count):
            original = originals[number % len(originals)]
            paths.append(Path(folder, f"{number}{original.suffix}"))
            # Make the file unique with padding: a HEIC reader sees an empty box, and a JPEG reader ignores
            # it.
            paths[-1].write_bytes(original.read_bytes() + (8 + number).to_bytes(4) + b"free" + bytes(number))
        yield paths


def _our_seconds(paths: Sequence[Path], quick: bool, workers: int | None = None) -> float:
    with tempfile.TemporaryDirectory() as library:
        started = time.perf_counter()
        with Engine(Path(library)) as engine:
            engine.folders.add(paths[0].parent)
            engine.indexer.run(quick=quick, workers=workers)
            seconds = time.perf_counter() - started
            codes = "embedding_codes" if quick else "keypoints_codes JOIN embedding_codes USING (frame)"
            assert engine.catalogue.db.execute(f"SELECT count(*) FROM {codes}").fetchone() == (len(paths),)
    return seconds


def _camera_jpegs(paths: Sequence[Path], embed_plainly: baselines.Embed) -> Iterator[Figure]:
    count = len(paths)
    plain, processes = baselines.best_seconds(embed_plainly, paths)
    yield Figure(f"Camera JPEGs: same accuracy (best process count: {processes})", count / plain, "photos/s")
    with tempfile.TemporaryDirectory() as scratch:
        embed = partial(baselines.embed_as_rclip, baselines.write_rclip_stand_in(Path(scratch)))
        rclip, processes = baselines.best_seconds(embed, paths, baselines.RCLIP_BATCH)
    yield Figure(
        f"A stand-in for rclip's recipe (best process count: {processes})", count / rclip, "photos/s"
    )
    quick = _our_seconds(paths, quick=True)
    yield Figure("The quick pass", count / quick, "photos/s")
    yield Figure("… against the same accuracy", plain / quick, "×", "2.5")
    yield Figure("… against rclip's recipe", rclip / quick, "×", "1.0")
    both = _our_seconds(paths, quick=False)
    yield Figure("Both passes", count / both, "photos/s")
    yield Figure("… against the same accuracy", plain / both, "×", "1.4")
    two = quick if default_workers() == 2 else _our_seconds(paths, quick=True, workers=2)
    one = _our_seconds(paths, quick=True, workers=1)
    yield Figure("The quick pass, two workers against one", one / two, "×", "1.8")


def _phone_heics(paths: Sequence[Path], embed_plainly: baselines.Embed) -> Iterator[Figure]:
    plain, processes = baselines.best_seconds(embed_plainly, paths)
    name = f"Phone HEICs with a thumbnail: same accuracy (best process count: {processes})"
    yield Figure(name, len(paths) / plain, "photos/s")
    quick = _our_seconds(paths, quick=True)
    yield Figure("The quick pass", len(paths) / quick, "photos/s")
    yield Figure("… against the same accuracy", plain / quick, "×", "4")


def run(data: Path, exact_model: Path, count: int) -> Iterator[Figure]:
    """Times include starting processes and loading the model. There are half as many HEICs as JPEGs."""
    with tempfile.TemporaryDirectory() as library, Engine(Path(library)) as engine:
        tower = ImageTower(engine.model.prepared)  # The first time, this also checks the processor.
    yield from previews.run(data, tower)
    embed_plainly, cameras = (
        partial(baselines.embed_plainly, exact_model),
        sorted((data / "camera").iterdir()),
    )
    with _copies(cameras, count) as paths:
        yield from _camera_jpegs(paths, embed_plainly)
    with _copies(previews.heics_with_thumbnails(data), count // 2) as paths:
        yield from _phone_heics(paths, embed_plainly)
    yield from worker_memory.run(cameras[0])
