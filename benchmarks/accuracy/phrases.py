"""What people type: phrases with dates, places and names, asked of a family's library."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

import numpy as np

from benchmarks.accuracy import family_library, phrases_development, phrases_independent
from benchmarks.accuracy.family_library import FamilyPhoto, Phrase
from benchmarks.report import Figure
from core.engine import Engine
from core.query.query import Query

_MADE_UP = "grimblesnort plovnak skwerf thrumbelow vondrazzle quibnar zelphorin mrxtpl yarblek ploofy"
_STRANGERS = (
    *("Charlotte", "Liam", "Olivia at the beach", "photos of Noah", "Harry with a dog"),
    *("Isabella in Paris", "ethan", "Sarah Miller", "Fotos von Lukas", "Emma Watson"),
)


def phrases(data: Path, work: Path) -> Iterator[Figure]:
    """The library's dates depend on the day, so it is kept for that day alone."""
    today = date.today()
    folder = work / "family" / today.isoformat()
    with tempfile.TemporaryDirectory() as scratch, Engine(folder / "library") as engine:
        built = family_library.build(data / "flickr", Path(scratch), today)
        if not (folder / "photos").exists():  # Writing them again would make the library read them again.
            shutil.copytree(scratch, folder / "photos")
            engine.folders.add(folder / "photos")
        engine.indexer.run(quick=True)
        yield from figures(engine, by_id(engine, built), today)


def by_id(engine: Engine, photos: Sequence[FamilyPhoto]) -> dict[int, FamilyPhoto]:
    ids = engine.searcher.search(Query()).ids.tolist()
    named = {photo.path.name: photo for photo in photos}
    return {item: named[Path(path).name] for item, path in engine.photos.paths_by_id(ids).items()}


def sure(engine: Engine, text: str) -> set[int]:
    results = engine.searcher.search(Query(text))
    return set(results.ids[: results.sure].tolist())


def f1(engine: Engine, photos: dict[int, FamilyPhoto], phrase: Phrase, today: date) -> float:
    found = sure(engine, phrase.text)
    wanted = {item for item, photo in photos.items() if phrase.wanted(photo, today)}
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1


def figures(engine: Engine, photos: dict[int, FamilyPhoto], today: date) -> Iterator[Figure]:
    for half, module in (("Development", phrases_development), ("Independent", phrases_independent)):
        scores: dict[bool, list[float]] = {False: [], True: []}
        for phrase in module.PHRASES:
            scores[phrase.has_subject].append(f1(engine, photos, phrase, today))
        alone, with_subject = np.array(scores[False]), scores[True]
        exact = 100 * float(np.mean(alone == 1))
        yield Figure(f"{half} phrases, {len(alone)} of conditions alone, exactly right", exact, "%", "95")
        mean = float(np.mean(with_subject))
        yield Figure(f"{half} phrases, {len(with_subject)} with a subject, mean F1", mean, "", "0.80")
    for name, texts in (("made-up words", _MADE_UP.split()), ("strangers' names", _STRANGERS)):
        count = sum(bool(sure(engine, text)) for text in texts)
        yield Figure(f"Of {len(texts)} {name}, those with a sure match", count, "", "0")
    firsts = [
        item in engine.searcher.search(Query(photo.captions[0])).ids[:1] for item, photo in photos.items()
    ]
    yield Figure(
        "Flickr's captions in the family's library, recall at 1", 100 * float(np.mean(firsts)), "%", "75"
    )
