"""Writes format-2.zip: a small library, its online photos, and what its searches gave.

Run it with the code of commit 4a83b3c, the release that wrote format 2, as a user who may make /photos.
The pictures are among the sample photos that are CC0 or in the public domain.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from PIL import Image

import resources
from core.engine import Engine
from core.media.box import Box
from core.query.query import Example, Query, Sort

TOP = Path("/photos")
MODIFIED = 1_600_000_000
SAMPLES = {
    "home/cat.jpg": 31,
    "home/coffee.jpg": 5,
    "home/trips/colosseum.jpg": 20,
    "home/trips/colosseum small.jpg": 41,
    "home/private/pyramid.jpg": 13,
    "disk/one.jpg": 1,
    "disk/two.jpg": 2,
    "disk/three.jpg": 16,
}
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:exif="http://ns.adobe.com/exif/1.0/"
 dc:description="Sunday breakfast" dc:subject="Marta" exif:GPSLatitude="40.7128" exif:GPSLatitudeRef="N"
 exif:GPSLongitude="74.006" exif:GPSLongitudeRef="W"/></rdf:RDF></x:xmpmeta>"""


def write_photos():
    for name, number in SAMPLES.items():
        (TOP / name).parent.mkdir(parents=True, exist_ok=True)
        image = Image.open(resources.FOLDER / f"samples/sample-{number:02}.webp").convert("RGB")
        image.thumbnail((480, 480))
        image.save(TOP / name, quality=80)
    for name in ("home/coffee.xmp", "disk/two.xmp"):
        (TOP / name).write_text(SIDECAR)
    for path in TOP.rglob("*.*"):
        os.utime(path, (MODIFIED, MODIFIED))


def main():
    write_photos()
    with Engine(TOP / "library") as engine:
        engine.folders.add(TOP / "home", TOP / "disk")
        engine.folders.exclude(TOP / "home/private")
        engine.indexer.run()
        ids = {name: photo.id for name in SAMPLES if (photo := engine.photos.find(TOP / name))}
        engine.taught.mark("Whiskers", [ids["home/cat.jpg"]], [ids["disk/three.jpg"]])
        engine.taught.mark("Flash", [ids["disk/one.jpg"]])
        [group] = engine.duplicates.groups()
        engine.duplicates.keep_all(photo.id for photo in group.photos)
        engine.saved.save("birds", Query("a bird -cat", sort=Sort.NEWEST))
        engine.saved.save(
            "ruins", Query(like=(Example(TOP / "home/trips/colosseum.jpg", Box(40, 40, 300, 200)),))
        )
        shutil.rmtree(TOP / "disk")
        engine.indexer.run()
        answers = {}
        for text in ("a bird", "castle", "breakfast", "tag:Marta", "Whiskers", "Flash", "2020 -cat"):
            results = engine.searcher.search(Query(text))
            answers[text] = [path.name for path in engine.photos.paths(results.ids[: results.sure])]
    (TOP / "answers.json").write_text(json.dumps({"ids": ids, "sure": answers}, indent=1))
    shutil.make_archive(str(Path(sys.argv[1]) / "format-2"), "zip", TOP)
    shutil.rmtree(TOP)


if __name__ == "__main__":
    main()
