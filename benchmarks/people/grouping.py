"""B-cubed precision and recall on faces/ and ages/, unaided and with a user's answers."""

import shutil
from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import DBSCAN

from benchmarks.datasets import rows_of
from benchmarks.model import face_models
from benchmarks.report import Figure
from core.analysers.faces.encode import FaceReader
from core.analysers.keypoints import KEYPOINTS
from core.engine import Engine
from core.media.decode import decode
from core.models.registry import FACE_MODELS
from core.storage import analyses

_TARGETS = {"faces": ("0.995", "0.99"), "ages": ("0.93", "0.68")}
_ANSWERS = 5


def indexed_for_faces(library: Path, *folders: Path) -> Engine:
    """Without the search model and the keypoints, so no photo is skipped as showing no one."""
    engine = Engine(library, face_models().folder)
    with engine.catalogue.transaction() as db:
        analyses.switch(db, KEYPOINTS, on=False)
    engine.folders.add(*folders)
    engine.indexer.run()
    return engine


def b_cubed(groups: list[Hashable], people: list[str], counted: set[str]) -> tuple[float, float]:
    in_both, in_group, of_person = Counter(zip(groups, people, strict=True)), Counter(groups), Counter(people)
    pairs = [(group, person) for group, person in zip(groups, people, strict=True) if person in counted]
    precision = np.mean([in_both[pair] / in_group[pair[0]] for pair in pairs])
    return float(precision), float(np.mean([in_both[pair] / of_person[pair[1]] for pair in pairs]))


class Labelled:
    """A set in a library. Each photo's label is for the face nearest its middle."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        self.engine = engine
        self.truth = {
            folder / "photos" / row["photo"]: row["person"] for row in rows_of(folder / "persons.csv")
        }
        self.face_in: dict[Path, int] = {}
        for path in self.truth:
            photo = engine.photos.find(path)
            assert photo
            if faces := engine.people.faces_in(photo.id):
                self.face_in[path] = faces[_middlemost([f.box for f in faces], photo.width, photo.height)].id
        self.person_of = {face: self.truth[path] for path, face in self.face_in.items()}
        self.recurring = sorted(person for person, count in Counter(self.truth.values()).items() if count > 1)

    def groups(self) -> list[Hashable]:
        found = {face.id: face.person for face in self.engine.people.faces(list(self.person_of))}
        return [found.get(self.face_in.get(path, 0)) or path for path in self.truth]

    def figures(self, name: str, groups: list[Hashable], targets: tuple = (None, None)) -> Iterator[Figure]:
        """The constants were chosen on every other person, so the rest are also shown alone."""
        for part, counted in (("", self.recurring), (", held-out people", self.recurring[1::2])):
            values = b_cubed(groups, list(self.truth.values()), set(counted))
            for measure, value, target in zip(("precision", "recall"), values, targets, strict=True):
                yield Figure(f"{name}{part}: {measure}", value, target=None if part else target)


def _middlemost(boxes: list, width: float, height: float) -> int:
    return int(
        np.argmin([abs(complex(x + w / 2 - width / 2, y + h / 2 - height / 2)) for x, y, w, h in boxes])
    )


def unaided(data: Path, work: Path) -> Iterator[Figure]:
    for name, targets in _TARGETS.items():
        with indexed_for_faces(work / f"people-{name}", data / name / "photos") as engine:
            labelled = Labelled(engine, data / name)
            yield from labelled.figures(f"{name}/", labelled.groups(), targets)


def dbscan(data: Path, work: Path) -> Iterator[Figure]:
    """On SFace's own embeddings, at a cosine of 0.5 with three faces to a core, as in Immich."""
    reader = FaceReader(face_models().path(FACE_MODELS))
    for name in _TARGETS:
        with indexed_for_faces(work / f"people-{name}", data / name / "photos") as engine:
            labelled = Labelled(engine, data / name)
        outputs = {}
        for path in labelled.face_in:
            records, found = reader.raw(decode(path))
            outputs[path] = found[_middlemost(records["box"].tolist(), 10_000, 10_000)]
        labels = DBSCAN(eps=0.5, min_samples=3, metric="cosine").fit_predict(list(outputs.values()))
        groups = {path: label for path, label in zip(outputs, labels.tolist(), strict=True) if label >= 0}
        yield from labelled.figures(f"{name}/, DBSCAN", [groups.get(path, path) for path in labelled.truth])


def aided(data: Path, work: Path) -> Iterator[Figure]:
    """Each person is named in their first photo. The answer is "yes" if most faces on offer are theirs."""
    indexed_for_faces(work / "people-ages", data / "ages" / "photos").close()
    shutil.rmtree(work / "people-aided", ignore_errors=True)
    with Engine(shutil.copytree(work / "people-ages", work / "people-aided"), face_models().folder) as engine:
        labelled, people = Labelled(engine, data / "ages"), engine.people
        for name in labelled.recurring:
            first = next(face for face, person in labelled.person_of.items() if person == name)
            person = people.name_face(first, name).person
            for _ in range(_ANSWERS):
                for question in people.questions(person, most=1):
                    right = sum(labelled.person_of.get(face.id) == name for face in question.faces)
                    people.answer(question, 2 * right > len(question.faces))
        yield from labelled.figures("ages/, a name and five answers", labelled.groups(), ("0.95", "0.85"))
