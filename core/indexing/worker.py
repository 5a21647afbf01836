"""A worker process. It imports what a task needs when the first such task comes."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

from core.errors import LookalikeError
from core.indexing.jobs import Done, Edited, Failed, Job, Outcome, Overtaken, Phase, Pixels, Task
from core.photos.digest import file_digest
from core.photos.errors import UnreadablePhoto, explain
from core.photos.walk import file_state

SETTLE_SECONDS = 1.0  # A file that changed more lately than this may still be growing.
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS")

Step = Callable[[Job], Done]


def serve(connection: Connection, huge_lock: Path) -> None:
    """Answers each job with its phases and then its outcome, or with an error that is no photo's fault."""
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    while True:
        job = connection.recv()
        try:
            step = _step(job.task, job.model)
        except Exception as error:
            connection.send(LookalikeError(f"Indexing can't start: {error}"))
            return
        connection.send(_attempt(job, step, connection.send, huge_lock))


def _attempt(job: Job, step: Step, tell: Callable[[Phase], None], huge_lock: Path) -> Outcome:
    try:
        tell(Phase.READING)
        age = time.time() - job.mtime_ns / 1e9
        if 0 <= age < SETTLE_SECONDS:
            time.sleep(SETTLE_SECONDS - age)
        if not _is_as_scanned(job):
            return Overtaken()
        _, _, ctime_ns = file_state(os.stat(job.path))
        with _turn(job, tell, huge_lock):
            done = step(job)
        # Only now, so that a file past the limits is refused without being read through.
        tell(Phase.READING)
        digest = job.digest
        if not digest or ctime_ns != job.ctime_ns:
            digest = file_digest(job.path, lambda: tell(Phase.READING))
        if not _is_as_scanned(job):
            return Overtaken()
        return replace(done, digest=digest, ctime_ns=ctime_ns) if job.digest in (None, digest) else Edited()
    except Exception as error:
        if not _is_as_scanned(job):
            return Overtaken()
        unreadable = error if isinstance(error, UnreadablePhoto) else explain(job.path, error)
        return Failed(unreadable.reason, unreadable.passing)


def _is_as_scanned(job: Job) -> bool:
    try:
        status = os.stat(job.path)
    except OSError:
        return False
    return file_state(status)[:2] == (job.size, job.mtime_ns)


@contextmanager
def _turn(job: Job, tell: Callable[[Phase], None], huge_lock: Path) -> Iterator[None]:
    """Only one worker at a time decodes a huge picture."""
    if job.task is not Task.INSPECT:
        from core.photos.decode import is_huge

        if is_huge(job.path):
            from filelock import FileLock

            tell(Phase.QUEUING)
            with FileLock(huge_lock, mode=0o600):
                tell(Phase.DECODING_HUGE)
                yield
            return
    tell(Phase.DECODING)
    yield


@cache
def _step(task: Task, model: Path | None) -> Step:
    if task is Task.QUICK:
        return _quick_step(model)
    return _detail_step() if task is Task.DETAIL else _inspect_step()


def _inspect_step() -> Step:
    from core.photos.metadata import read_metadata

    return lambda job: Done(read_metadata(job.path, job.companions))


def _quick_step(model: Path | None) -> Step:
    from core.encoding.quick import QUICK_SIDE, encode_quick
    from core.features.threads import single_threaded
    from core.photos.decode import decode
    from core.photos.metadata import read_metadata
    from core.photos.thumbnail import thumbnail

    tower = None
    if model:
        from core.features.network import ImageTower

        tower = ImageTower(model, threads=1)
    single_threaded()

    def step(job: Job) -> Done:
        picture = decode(job.path, QUICK_SIDE)
        pixels = Pixels(picture.width, picture.height, picture.format, thumbnail(picture.image))
        code = encode_quick(picture.image, tower) if tower else None
        return Done(read_metadata(job.path, job.companions), pixels, code)

    return step


def _detail_step() -> Step:
    from core.encoding.detail import DETAIL_SIDE, encode_detail
    from core.features.threads import single_threaded
    from core.photos.decode import decode

    single_threaded()
    return lambda job: Done(code=encode_detail(decode(job.path, DETAIL_SIDE).image))
