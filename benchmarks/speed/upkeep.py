"""Filters, text, completion and status in a library of made-up rows, and adding and removing photos there.

The made-up folder is offline, so adding photos includes no scan of it. rescan.py times that.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.report import Figure
from benchmarks.speed.rows import add_rows
from benchmarks.speed.timing import median_ms, seconds
from core.engine import Engine
from core.query.completion import Completion
from core.query.fields import folder_filter
from core.query.filters import allowed_rows
from core.query.parser import parse
from core.search.words.by_text import match_words

ADDED = 100
_FILTERS = ("2019", "type:jpeg", "type:raw", "camera:canon", "rating:3+", "size:>5mb", "size:portrait")
_FILTERS_OF_TEXT = ("tag:dog", "folder:travel", '"new year"', "2019 type:raw -folder:work rating:4+")
_WORDS = ("wedding", "family", "red bicycle by a wall", "family birthday at the beach", "IMG_1234")
_BEGINNINGS = ("be", "folder:be", "tag:d", "camera:")


def run(library: Path, data: Path) -> Iterator[Figure]:
    with Engine(library) as engine, tempfile.TemporaryDirectory() as work:
        for name, job in readings(engine):
            yield Figure(name, median_ms([job] * 5), "ms")
        yield from _adding(engine, data, Path(work))
        count, folder = engine.photos.status().photos // 10, Path(work, "Archive")
        add_rows(engine.catalogue, folder, count, seed=2)
        removing = seconds(partial(engine.folders.remove, folder))
        yield Figure(f"Removing a folder of {count:,} photos without thumbnails or codes", removing, "s")


def readings(engine: Engine) -> Iterator[tuple[str, Callable[[], object]]]:
    largest = max(engine.folders.all(), key=lambda folder: folder.photos).path
    filters = {text: text for text in (*_FILTERS, *_FILTERS_OF_TEXT)}
    with engine.searcher.index.reading() as snapshot:
        for name, text in (filters | {"the largest folder": folder_filter(largest)}).items():
            yield f"Filter: {name}", partial(allowed_rows, snapshot, parse(text).filters)
        for words in _WORDS:
            yield f"Text match: {words}", partial(match_words, snapshot.db, words)

    def complete_afresh(text: str) -> None:
        Completion(engine.catalogue, engine.searcher.names, engine.searcher.concepts_in_library).suggest(text)

    for text in _BEGINNINGS:
        yield f"Completion of {text}, at the first key", partial(complete_afresh, text)
        yield "… at a later key", partial(engine.completion.suggest, text)
    yield "Status", engine.photos.status
    yield "Folders with their counts", engine.folders.all
    yield "Subfolders of the largest", partial(engine.folders.subfolders, largest)


def _adding(engine: Engine, data: Path, work: Path) -> Iterator[Figure]:
    folder = work / "New"
    folder.mkdir()
    for number, path in zip(range(1, ADDED + 1), cycle(sorted((data / "camera").iterdir()))):
        # The padding makes each file unique, so that none is taken for a copy.
        (folder / f"{number}.jpg").write_bytes(path.read_bytes() + bytes(number))

    def add_to(target: Engine) -> float:
        target.indexer.run()  # Finish any other indexing first, so that it isn't timed.
        target.folders.add(folder)
        spent = seconds(target.indexer.run)
        if not all(map(target.photos.find, folder.iterdir())):
            raise RuntimeError("Some photos were not added.")
        return spent

    try:
        here = add_to(engine)
    finally:
        removing = seconds(partial(engine.folders.remove, folder))
    with Engine(work / "empty") as empty:
        alone = add_to(empty)
    yield Figure(f"Adding {ADDED} photos", here, "s")
    yield Figure("… against an empty library", here / alone, "×", "at most 1.2")
    yield Figure(f"Removing a folder of {ADDED} photos", removing, "s")
