"""Kills indexing and upgrades at random moments, resumes them, and compares the end with one clean run."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.model import fetched_model
from benchmarks.released_library import unpack_format_2
from benchmarks.report import Figure
from core.analysers.registry import WITH_CODES
from core.engine import Engine
from core.query.query import Example, Query
from core.storage.code_tables import table_of

_INDEX = """
import json, sys
from pathlib import Path
from core.engine import Engine
library, models, folder = map(Path, json.loads(sys.argv[1]))
with Engine(library, models) as engine:
    engine.folders.add(folder)
    engine.indexer.run()
"""
_UPGRADE = """
import sys
from pathlib import Path
from core.engine import Engine
Engine(Path(sys.argv[1]), on_progress=lambda progress: print(flush=True))
"""
_DURING_UPGRADE = 0.3  # The share of the kills.
_WORDS = ("a dog", "the sea", "a building")
_LATEST_KILL = 0.55  # As a part of the time of a clean run.


@dataclass
class Survival:
    kills: Counter[str] = field(default_factory=Counter)  # By how far indexing had come.
    rounds: int = 0
    unequal_rounds: int = 0
    workers_left: int = 0


@contextmanager
def indexing(library: Path, models: Path, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    paths = json.dumps([str(library), str(models), str(folder)])
    with subprocess.Popen([sys.executable, "-c", _INDEX, paths]) as process:
        try:
            yield process
        finally:
            process.kill()


def kill(process: subprocess.Popen[bytes]) -> int:
    """Kills the main process alone, and counts the children that are still running 5 seconds later."""
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    deadline = time.monotonic() + 5
    while (left := list(filter(is_running, children))) and time.monotonic() < deadline:
        time.sleep(0.01)
    for child in left:
        child.kill()
    return len(left)


def is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def contents(engine: Engine) -> list[tuple[object, ...]]:
    """All that is stored of each photo that is online, but for the numbers that depend on its history."""
    return engine.catalogue.db.execute(
        f"""SELECT path, size, mtime_ns, companions, digest, problem, width, height, format, taken,
               camera, title, caption, keywords, rating, place,
               (SELECT jpeg FROM thumbnails WHERE frame = item),
               (SELECT weights FROM terms WHERE terms.item = files.item),
               {", ".join(f"(SELECT data FROM {table_of(one)} WHERE frame = item)" for one in WITH_CODES)}
           FROM files LEFT JOIN items ON items.id = item
           WHERE missing_since IS NULL AND NOT offline ORDER BY path"""
    ).fetchall()


def ranking(engine: Engine, query: Query) -> list[tuple[Path, float]]:
    results = engine.searcher.search(query)
    return list(zip(engine.photos.paths(results.ids), results.scores.round(4).tolist(), strict=True))


def survive(photos: Sequence[Path], scratch: Path, models: Path, kills: int, seed: int) -> Survival:
    """Each round starts a new library, and kills its indexer again and again until a run gets through."""
    folder = scratch / "photos"
    folder.mkdir()
    examples = [Example(Path(shutil.copy2(photo, folder))) for photo in photos]
    queries = [*map(Query, _WORDS), *(Query(like=(example,)) for example in examples[:2])]

    def end_state(library: Path) -> object:
        with Engine(library, models) as engine:
            return engine.photos.status(), contents(engine), [ranking(engine, query) for query in queries]

    began = time.monotonic()
    with indexing(scratch / "clean", models, folder) as process:
        _gets_through(process, None)
    latest = _LATEST_KILL * (time.monotonic() - began)
    expected = end_state(scratch / "clean")

    chance, survival = random.Random(seed), Survival()
    while survival.kills.total() < kills:
        survival.rounds += 1
        library = scratch / f"round-{survival.rounds}"
        while True:
            with indexing(library, models, folder) as process:
                if _gets_through(
                    process, chance.uniform(0, latest) if survival.kills.total() < kills else None
                ):
                    break
                survival.workers_left += kill(process)
            survival.kills[_how_far(library, models, scratch / "copy")] += 1
        survival.unequal_rounds += end_state(library) != expected
    return survival


def survive_upgrades(scratch: Path, models: Path, kills: int, seed: int) -> Survival:
    """Each round kills the upgrade of the released library once, and then opens it."""
    top = unpack_format_2(scratch / "released")

    def upgraded(name: str, seconds: float | None) -> tuple[bool, float, object]:
        """Whether the upgrade was killed, how long it ran, and the library's contents afterwards."""
        library = shutil.copytree(top / "library", top / name)
        with subprocess.Popen([sys.executable, "-c", _UPGRADE, library], stdout=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            began = time.monotonic()
            if is_killed := not _gets_through(process, seconds):
                process.kill()
            spent = time.monotonic() - began
        with Engine(library, models) as engine:
            own_work = engine.folders.all(), engine.saved.all(), engine.taught.all()
            rankings = [ranking(engine, Query(words)) for words in ("dog", "bird", "Whiskers")]
            return is_killed, spent, (engine.photos.status(), contents(engine), own_work, rankings)

    _, seconds, expected = upgraded("clean", None)
    chance, survival = random.Random(seed), Survival()
    while survival.kills.total() < kills:
        survival.rounds += 1
        is_killed, _, state = upgraded(f"round-{survival.rounds}", chance.uniform(0, seconds))
        survival.kills["during an upgrade"] += is_killed
        survival.unequal_rounds += state != expected
    return survival


def _gets_through(process: subprocess.Popen[bytes], seconds: float | None) -> bool:
    try:
        if process.wait(seconds):
            raise RuntimeError(f"Indexing failed with exit status {process.returncode}")
    except subprocess.TimeoutExpired:
        return False
    return True


def _how_far(library: Path, models: Path, copy: Path) -> str:
    """Looks at a copy, so that the next run meets the library just as the kill left it."""
    shutil.rmtree(copy, ignore_errors=True)
    if library.exists():
        shutil.copytree(library, copy)
    with Engine(copy, models) as engine:
        status = engine.photos.status()
    if damaged := list(copy.glob("damaged*")):
        raise RuntimeError(f"A kill damaged the catalogue: {damaged}")
    if not status.photos:
        return "before the first photo"
    if status.unread:
        return "with the quick pass part done"
    return "with the detail pass to do" if status.pending else "with both passes done"


def run(data: Path, kills: int = 100, photos: int = 20, seed: int = 0) -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        chosen = sorted((data / "holidays").rglob("*.jpg"))[:photos]
        models, during_upgrade = fetched_model().folder, round(_DURING_UPGRADE * kills)
        survival = survive(chosen, Path(scratch), models, kills - during_upgrade, seed)
        upgrades = survive_upgrades(Path(scratch), models, during_upgrade, seed)
    survival.kills += upgrades.kills
    survival.rounds += upgrades.rounds
    survival.unequal_rounds += upgrades.unequal_rounds
    return [
        Figure(f"Kills while upgrading, or indexing {len(chosen)} photos", survival.kills.total(), "kills"),
        *(Figure(f"… {moment}", count, "kills") for moment, count in sorted(survival.kills.items())),
        Figure(f"Of {survival.rounds} libraries, unlike the clean one", survival.unequal_rounds, "", "0"),
        Figure("Workers left running", survival.workers_left, "", "0"),
    ]
