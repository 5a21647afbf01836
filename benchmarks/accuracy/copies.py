"""Finding the original of an edited copy or a small crop, grouping duplicates, and storage."""

import itertools
import shutil
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageOps

from benchmarks.accuracy.bench import Bench, as_jpeg
from benchmarks.report import Figure
from core.engine import Engine
from core.media.decode import decode
from core.search.results import Reason

_CROPS_OF_EACH = 3
_TEXTURED = 2  # The mean step between neighbouring pixels, in grey levels.


def _recoloured(image: Image.Image, number: int) -> Image.Image:
    if number % 2:
        return (
            ImageOps.colorize(image.convert("L"), "#2b1300", "#fff1d0")
            if number % 4 == 1
            else image.convert("L")
        )
    return Image.merge("RGB", image.split()[::-1])


def copies(bench: Bench) -> Iterator[Figure]:
    first, marked, false_marks = defaultdict(list), [], 0
    for number, row in enumerate(bench.table("copies/originals.csv")):
        query, original = bench.data / "copies/queries" / row["query"], bench.id_of("things", row["original"])
        results = bench.search("things", like=query)
        first[row["edit"]].append(results.ids[0] == original)
        marked.append(results.ids[0] == original and results.reasons[0] == Reason.SAME_PICTURE)
        false_marks += any(
            Reason.SAME_PICTURE in bench.search(other, like=query).reasons for other in ("holidays", "flickr")
        )
        if number < 40:
            recoloured = as_jpeg(_recoloured(Image.open(query).convert("RGB"), number // 4), 85)
            first["also recoloured"].append(bench.search("things", like=recoloured).ids[0] == original)
    recoloured_first = first.pop("also recoloured")
    yield Figure(
        "Edited copies, the original first", 100 * np.mean(np.concatenate(list(first.values()))), "%", "97"
    )
    for edit, outcomes in first.items():
        yield Figure(f"… {edit}", 100 * np.mean(outcomes), "%", "93")
    yield Figure("… and marked as the same picture", 100 * np.mean(marked), "%")
    yield Figure(
        "… 40 of them made grey, sepia or with red and blue swapped", 100 * np.mean(recoloured_first), "%"
    )
    yield Figure(
        "… marked the same picture in sets that lack the original", false_marks, "of 200", "at most 1"
    )


def crops(bench: Bench) -> Iterator[Figure]:
    random, outcomes = np.random.default_rng(1), defaultdict(list)
    for path in sorted(bench.folders["camera"].iterdir()):
        image = decode(path).image
        for percent, _ in itertools.product((2, 3, 5, 7, 10), range(_CROPS_OF_EACH)):
            size = np.array(image.size) * (percent / 100) ** 0.5
            corner = random.uniform(0, image.size - size)
            crop = image.resize(tuple(map(round, size * 300 / size.max())), box=(*corner, *corner + size))
            textured = np.abs(np.diff(np.asarray(crop.convert("L"), float))).mean() >= _TEXTURED
            found = bench.search(None, like=as_jpeg(crop, 85)).ids[0] == bench.id_of("camera", path.name)
            outcomes[percent].append((found, textured))
    for percent, pairs in outcomes.items():
        yield Figure(
            f"Crops of {percent}% of a camera photo, the original first", 100 * np.mean(pairs, axis=0)[0], "%"
        )
    textured_ones = [found for percent in (5, 7, 10) for found, textured in outcomes[percent] if textured]
    yield Figure(
        f"… the {len(textured_ones)} textured ones of 5% and more", 100 * np.mean(textured_ones), "%", "90"
    )


def duplicates(bench: Bench) -> Iterator[Figure]:
    random, folder = np.random.default_rng(0), bench.work / "sets" / "c"
    sets = [np.array(sorted(bench.folders[name].iterdir())) for name in ("things", "holidays")]
    originals = [path for paths in sets for path in random.choice(paths, 50, replace=False)]
    folder.mkdir(exist_ok=True)
    for number, path in enumerate(originals):
        image = Image.open(path).convert("RGB")
        smaller = ImageOps.scale(image, random.uniform(0.4, 0.9))
        (folder / f"{number}a.jpg").write_bytes(as_jpeg(smaller, int(random.integers(40, 85))))
        if number % 2:
            trim = random.uniform(0, 0.06, 4) * np.tile(image.size, 2)
            (folder / f"{number}b.jpg").write_bytes(
                as_jpeg(ImageOps.crop(image, tuple(map(round, trim))), 80)
            )
    bench.engine.folders.add(folder)
    try:
        bench.engine.indexer.run()
        groups = [{photo.path for photo in group.photos} for group in bench.engine.duplicates.groups()]
    finally:
        bench.engine.folders.remove(folder)
        shutil.rmtree(folder)
    for letter, name, target in (("a", "resized and recompressed", "98"), ("b", "lightly cropped", None)):
        pairs = [
            {path, folder / f"{n}{letter}.jpg"} for n, path in enumerate(originals) if letter == "a" or n % 2
        ]
        yield Figure(
            f"Duplicates, {name} copies found",
            100 * np.mean([any(p <= g for g in groups) for p in pairs]),
            "%",
            target,
        )
    mixed = [[path for path in group if path.parent != folder] for group in groups]
    of_holidays = sum(sum(path.parent == bench.folders["holidays"] for path in group) > 1 for group in mixed)
    yield Figure("… groups with two Holidays shots", of_holidays, "", "0")
    yield Figure("… groups with two photos of any of the sets", sum(len(group) > 1 for group in mixed))


def storage(bench: Bench) -> Iterator[Figure]:
    """Measures how much 100 more camera photos add to a library, which leaves out its fixed overhead."""
    folder, library = bench.work / "sets" / "s", bench.work / "storage"
    folder.mkdir(exist_ok=True)
    sizes = []
    with Engine(library) as engine:
        engine.folders.add(folder)
        for rounds in (range(1), range(1, 11)):
            for number, path in itertools.product(rounds, bench.folders["camera"].iterdir()):
                (folder / f"{number} {path.name}").write_bytes(path.read_bytes() + bytes(number))
            engine.indexer.run()
            thumbnails, largest = engine.catalogue.db.execute(
                "SELECT sum(length(jpeg)), max(length(jpeg)) FROM thumbnails"
            ).fetchone()
            sizes.append(
                sum(path.stat().st_size for path in library.rglob("*") if path.is_file()) - thumbnails
            )
    shutil.rmtree(folder)
    shutil.rmtree(library)
    yield Figure(
        "Stored for a camera photo, its thumbnail aside",
        (sizes[1] - sizes[0]) / 100 / 1000,
        "KB",
        "at most 30",
    )
    yield Figure("The largest thumbnail", largest / 1000, "KB", "at most 20")
