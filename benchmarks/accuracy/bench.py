"""One library of all the test sets, kept between runs. A `folder:` filter confines a search to one set."""

import copy
import io
import shutil
from collections.abc import Collection, Hashable, Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.datasets import rows_of
from core.engine import Engine
from core.media.box import Box
from core.query.fields import folder_filter
from core.query.query import Example, Match, Query
from core.search.results import Results


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.folders = {name: data / name / "photos" for name in ("coil", "holidays", "things")}
        self.folders |= {"camera": data / "camera", "flickr": work / "sets" / "f"}
        if not self.folders["flickr"].exists():  # Use a copy of the set, so that captions can be added to it.
            shutil.copytree(data / "flickr" / "photos", self.folders["flickr"], copy_function=shutil.copyfile)
            self.folders["flickr"].chmod(0o700)
        self.engine = Engine(work / "library")
        for folder in self.folders.values():
            self.engine.folders.add(folder)
        self.engine.indexer.run()

    def within(self, library: Path) -> "Bench":
        """Returns the same sets in a larger library, which was made by adding photos to this one."""
        larger = copy.copy(self)
        larger.engine = Engine(library)
        return larger

    def table(self, name: str) -> list[dict[str, str]]:
        return rows_of(self.data / name)

    def id_of(self, folder: str, name: str) -> int:
        photo = self.engine.photos.find(self.folders[folder] / name)
        assert photo, name
        return photo.id

    def search(
        self,
        folder: str | None,
        words: str = "",
        like: Path | bytes | None = None,
        box: Box | None = None,
        match: Match = Match.OVERALL,
    ) -> Results:
        text = f"{folder_filter(self.folders[folder])} {words}" if folder else words
        return self.engine.searcher.search(Query(text, (Example(like, box),) if like else (), match=match))


def as_jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()


def average_precision(
    ranked: Iterable[Hashable], relevant: Collection[Hashable], trapezoid: bool = False
) -> float:
    """Holidays' protocol uses the trapezoid rule."""
    ranks = np.flatnonzero([item in relevant for item in ranked])
    found = np.arange(len(ranks))
    precisions = (found + 1) / (ranks + 1)
    if trapezoid:
        precisions = (precisions + np.where(ranks > 0, found / np.maximum(ranks, 1), 1)) / 2
    return float(precisions.sum() / len(relevant))
