"""One library of all the test sets, kept between runs. A `folder:` filter confines a search to one set."""

import copy
import io
import shutil
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.datasets import rows_of
from benchmarks.report import Figure
from core.engine import Engine
from core.media.box import Box
from core.query.fields import folder_filter
from core.query.query import Example, Match, Query
from core.search.example.example_picture import read_example
from core.search.results import Results

_SETS = ("coil", "holidays", "things", "objects", "logos", "scenes", "subjects")


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.folders = {name: data / name / "photos" for name in _SETS}
        self.folders |= {"camera": data / "camera", "flickr": work / "sets" / "f"}
        if not self.folders["flickr"].exists():  # Use a copy of the set, so that captions can be added to it.
            shutil.copytree(data / "flickr" / "photos", self.folders["flickr"], copy_function=shutil.copyfile)
            self.folders["flickr"].chmod(0o700)
        self.engine = Engine(work / "library")
        self._embeddings: dict[str, tuple[np.ndarray, np.ndarray]] = {}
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

    def plain_ranking(self, folder: str, embedding: np.ndarray) -> np.ndarray:
        """The baseline: the set's photos by the plain cosine of their SigLIP 2 embeddings."""
        if folder not in self._embeddings:
            ids = self.search(folder).ids
            with self.engine.searcher.index.reading() as snapshot:
                self._embeddings[folder] = ids, snapshot.embeddings(snapshot.rows_of(ids))
        ids, embeddings = self._embeddings[folder]
        return ids[np.argsort(-(embeddings @ embedding))]

    def embed_text(self, words: str) -> np.ndarray:
        return self.engine.searcher.encoders.embed_text(words)

    def embed_picture(self, source: Path | bytes, box: Box | None = None) -> np.ndarray:
        tower = self.engine.searcher.encoders.image_tower
        return tower.embed(tower.tokens(read_example(Example(source, box), None, self.engine.photos).asked))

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


def f1(found: Collection[Hashable], relevant: Collection[Hashable]) -> float:
    return 2 * len(set(found) & set(relevant)) / max(len(found) + len(relevant), 1)


def with_halves(name: str, values: Sequence[float], target: str | None = None) -> Iterator[Figure]:
    """Constants are fitted on the first, third and so on."""
    yield Figure(name, float(np.mean(values)), "", target)
    yield Figure("… on the half that chose no constant", float(np.mean(values[1::2])))


def plain(values: Sequence[float], unit: str = "") -> Figure:
    return Figure("… by the plain embedding", float(np.mean(values)), unit)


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
