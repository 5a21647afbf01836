"""Indexing speed, side by side with the plain way to the same accuracy."""

import functools
import multiprocessing
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PIL import Image, ImageOps

from benchmarks.exact_model import EXACT
from benchmarks.report import Figure
from core.engine import Engine
from core.features.network import ImageTower

_exact_tower = functools.cache(ImageTower)


def _embed_plainly(model: Path, threads: int, path: Path) -> bytes:
    tower = _exact_tower(model, threads, EXACT)
    with Image.open(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return tower.embed(tower.tokens(image if image.mode == "RGB" else image.convert("RGB"))).tobytes()


def _plain_seconds(model: Path, paths: Sequence[Path], workers: int, threads: int) -> float:
    started = time.perf_counter()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(functools.partial(_embed_plainly, model, threads), paths))
    return time.perf_counter() - started


def _our_seconds(library: Path, folder: Path, count: int, quick: bool) -> float:
    started = time.perf_counter()
    with Engine(library) as engine:
        engine.folders.add(folder)
        engine.indexer.run(quick=quick)
        seconds = time.perf_counter() - started
        assert engine.catalogue.db.execute("SELECT count(*) FROM quick_codes").fetchone() == (count,)
    return seconds


def run(data: Path, exact_model: Path, count: int) -> Iterator[Figure]:
    """Each side's time includes starting its processes and loading its model."""
    cores = os.cpu_count() or 1
    originals = sorted((data / "camera").iterdir())
    with tempfile.TemporaryDirectory() as scratch:
        folder, library = Path(scratch, "photos"), Path(scratch, "library")
        folder.mkdir()
        paths = [folder / f"{number}.jpg" for number in range(count)]
        for number, path in enumerate(paths):
            shutil.copyfile(originals[number % len(originals)], path)
            with path.open("ab") as file:
                file.write(bytes(number))  # No two files are the same, so no work can be shared.
        plain = min(_plain_seconds(exact_model, paths, *shape) for shape in {(cores, 1), (1, cores)})
        quick = _our_seconds(library, folder, count, quick=True)
        detail = _our_seconds(library, folder, count, quick=False)
    yield Figure("Whole decode and float32, at its best worker count", count / plain, "photos/s")
    yield Figure("The quick pass", count / quick, "photos/s")
    yield Figure("… as a ratio", plain / quick, "×", "1.8")
    yield Figure("Both passes", count / (quick + detail), "photos/s")
    yield Figure("… as a ratio", plain / (quick + detail), "×")
