"""Runs expensive jobs on all cores, and caches each result under a hash of its inputs."""

import csv
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import xxhash
from threadpoolctl import threadpool_limits

Arrays = Sequence[np.ndarray]


def _feed(digest: xxhash.xxh3_64, value: object) -> None:
    if isinstance(value, np.ndarray):
        digest.update(f"{value.dtype}{value.shape}".encode())
        digest.update(value.tobytes())
    elif isinstance(value, Path):
        state = value.stat()
        _feed(digest, (str(value), state.st_size, state.st_mtime_ns))
    elif isinstance(value, list | tuple):
        _feed(digest, len(value))
        for item in value:
            _feed(digest, item)
    else:
        digest.update(f"{value!r},".encode())


def key_of(*inputs: object) -> str:
    """Hashes the inputs: an array by its contents, and a path by its file's state."""
    digest = xxhash.xxh3_64()
    _feed(digest, inputs)
    return digest.hexdigest()


class Job(NamedTuple):
    key: str
    function: Callable[..., Arrays]
    arguments: tuple[Any, ...]


def _run(job: Job, file: Path) -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1)
    partial = file.with_suffix(f".{os.getpid()}.npz")
    np.savez(partial, *job.function(*job.arguments), allow_pickle=False)
    partial.replace(file)


def _read(file: Path) -> list[np.ndarray]:
    with np.load(file) as arrays:
        return list(arrays.values())


class Store:
    def __init__(self, folder: Path, workers: int) -> None:
        self.folder, self._workers = folder, workers
        folder.mkdir(parents=True, exist_ok=True)

    def results(self, name: str, jobs: Sequence[Job]) -> list[list[np.ndarray]]:
        files = [self.folder / name / f"{job.key}.npz" for job in jobs]
        if due := {file: job for file, job in zip(files, jobs, strict=True) if not file.exists()}:
            (self.folder / name).mkdir(exist_ok=True)
            with self.timed(name):
                if min(self._workers, len(due)) == 1:
                    list(map(_run, due.values(), due))
                else:
                    with ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn")) as pool:
                        list(pool.map(_run, due.values(), due))
        return [_read(file) for file in files]

    def kept(self, name: str, function: Callable[..., Arrays], *arguments: Any) -> list[np.ndarray]:
        return self.results(name, [Job(key_of(*arguments), function, arguments)])[0]

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        """Appends the stage's name, processor time (with its workers') and wall-clock time to times.csv."""
        processor, clock = sum(os.times()[:4]), time.perf_counter()
        yield
        processor, clock = sum(os.times()[:4]) - processor, time.perf_counter() - clock
        print(f"{stage}: {processor:.0f} s of processor time in {clock:.0f} s", file=sys.stderr, flush=True)
        with (self.folder / "times.csv").open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow([stage, round(processor, 1), round(clock, 1)])
