"""Small faces in large pictures, faces where there is no one, and what finding faces costs."""

import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks.datasets import photos_in, rows_of
from benchmarks.model import face_models, fetched_model
from benchmarks.people.grouping import indexed_for_faces
from benchmarks.report import Figure
from core.analysers.declaration import Analyser
from core.analysers.embedding import EMBEDDING
from core.analysers.faces import FACES
from core.analysers.faces.records import FACE_RECORD, LEAST_CLEAR
from core.analysers.registry import FIRST_PASS, PASSES
from core.media.decode import decode
from core.models.registry import FACE_MODELS

_FACE_HEIGHT = 125  # In a photo of faces/.
_HEIGHTS = (60, 60, 80, 120, 240)
_CELL = 500
# Model-labelled: the photos of things/ in which a human face is found, and is really there.
_THINGS_WITH_PEOPLE = {
    *(2, 102, 120, 133, 200, 211, 215, 216, 222, 225, 228, 235, 236, 245, 258, 276, 279, 280, 283, 284, 289),
    *(291, 301, 307, 310, 321, 322, 326, 350, 351, 368, 377, 388, 396, 401, 415, 421, 431, 435, 436, 438),
    *(441, 445, 453, 458, 468, 491),
}


def _quick_pass() -> Callable[[Path], dict[Analyser, bytes]]:
    model = fetched_model().prepared
    functions = {analyser: analyser.load(model) for analyser in PASSES[FIRST_PASS]}

    def run(path: Path) -> dict[Analyser, bytes]:
        picture = decode(path, EMBEDDING.side)
        return {analyser: function(picture) for analyser, function in functions.items()}

    return run


def _is_skipped(codes: dict[Analyser, bytes]) -> bool:
    return all(is_needless(codes[earlier]) for earlier, is_needless in FACES.skipped_if)


def groups(data: Path, work: Path) -> Iterator[Figure]:
    """Four photos of each person are in the library as they are, and four more within group pictures."""
    photos_of = defaultdict(list)
    for row in rows_of(data / "faces" / "persons.csv"):
        photos_of[row["person"]].append(data / "faces" / "photos" / row["photo"])
    people = {person: paths for person, paths in photos_of.items() if len(paths) >= 8}
    folder, rng = work / "group-pictures", np.random.default_rng(0)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    pasted = []
    for number, background in enumerate(photos_in(data / "camera")[:8]):
        picture = decode(background, 750).image.resize((4000, 3000))
        cells = rng.permutation(list(itertools.product(range(0, 4000, _CELL), range(0, 3000, _CELL))))
        for person, (x, y) in zip(list(people)[number % 2 :: 2], cells.tolist(), strict=False):
            side = 250 * (height := rng.choice(_HEIGHTS)) // _FACE_HEIGHT
            tile = decode(people[person][4 + number // 2]).image.resize(
                (side, side), Image.Resampling.LANCZOS
            )
            picture.paste(tile, (x, y))
            pasted.append((f"{number}.jpg", person, x + side // 2, y + side // 2, height))
        if is_new:
            picture.save(folder / f"{number}.jpg", quality=90)
    for path in (path for paths in people.values() for path in paths[:4] if is_new):
        (folder / f"single-{path.name}").write_bytes(path.read_bytes())

    with indexed_for_faces(work / "people-groups", folder) as engine:

        def person_at(name: str, x: int, y: int) -> int | None:
            photo = engine.photos.find(folder / name)
            faces = engine.people.faces_in(photo.id) if photo else []
            return next(
                (f.person for f in faces if 0 < x - f.box.x < f.box.width and 0 < y - f.box.y < f.box.height),
                None,
            )

        ids = {
            person: Counter(person_at(f"single-{path.name}", 125, 125) for path in paths[:4]).most_common(1)[
                0
            ][0]
            for person, paths in people.items()
        }
        right = np.array([(person_at(name, x, y) or 0) == ids[person] for name, person, x, y, _ in pasted])
    yield Figure(
        f"Of {len(pasted)} faces in 12 MP pictures, given to the right person", right.mean(), target="0.97"
    )
    yield Figure("… of those 60 px high", right[[height == 60 for *_, height in pasted]].mean())
    quick_pass = _quick_pass()
    skipped = [_is_skipped(quick_pass(folder / name)) for name in {name for name, *_ in pasted}]
    yield Figure("… such pictures that the search model would have skipped", sum(skipped), target="0")


def cost(data: Path, work: Path) -> Iterator[Figure]:
    """Processor time on one core, decoding included, and what skipping photos loses."""
    quick_pass = _quick_pass()
    find = FACES.load(face_models().path(FACE_MODELS))
    lost = found = 0
    for name in ("scenes", "camera", "things"):
        quick = faces = 0.0
        paths, skipped, false = photos_in(data / name), 0, 0
        for path in paths:
            with threadpool_limits(1):
                began = time.process_time()
                codes = quick_pass(path)
                embedded = time.process_time()
                is_skipped = _is_skipped(codes)
                judged = time.process_time()
                records = np.frombuffer(find(decode(path, FACES.side, by_thumbnail=False)), FACE_RECORD)
                faces += (judged if is_skipped else time.process_time()) - embedded
            quick += embedded - began
            skipped += is_skipped
            if name == "things" and int(path.stem) not in _THINGS_WITH_PEOPLE:
                false += not is_skipped and any(records["quality"] >= LEAST_CLEAR)
            else:
                found, lost = found + len(records), lost + is_skipped * len(records)
        yield Figure(f"{name}/: faces, as a share of a quick pass", faces / quick, target="0.5 at most")
        yield Figure(f"{name}/: photos skipped as showing no one", skipped / len(paths))
    without = len(paths) - len(_THINGS_WITH_PEOPLE)
    yield Figure("things/: photos without a person that add one", false / without, target="under 0.01")
    yield Figure(f"Of {found} faces in those sets, lost by skipping", lost / found, target="under 0.01")
