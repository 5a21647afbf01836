"""Does the main job with an installed `lookalike`, given by its path, in a folder away from the checkout."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from PIL import Image

SAMPLES = Path(str(files("sklearn.datasets.images")))


def try_installed(program: Path, folder: Path) -> None:
    def lookalike(*arguments: str | Path) -> Any:
        print("lookalike", *arguments, flush=True)
        command = [program, "--library", folder / "library", *arguments, "--json"]
        return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)

    def best_for(*query: str | Path) -> Path:
        return Path(lookalike("search", *query)["results"][0]["path"])

    album = folder / "album"
    album.mkdir()
    temple, flower = album / "1.jpg", album / "2.jpg"
    shutil.copyfile(SAMPLES / "china.jpg", temple)
    shutil.copyfile(SAMPLES / "flower.jpg", flower)
    with Image.open(temple) as image:
        image.crop((0, 40, 400, 400)).save(folder / "crop.png")

    assert lookalike("index", album)["photos"] == 2
    status = lookalike("status")
    assert (status["photos"], status["pending"], status["problems"]) == (2, 0, []), status
    assert best_for("an orange flower") == flower
    assert best_for("a pagoda by a lake") == temple
    assert best_for("--like", "crop.png") == temple
    shown = lookalike("show", flower)
    assert (shown["width"], shown["height"]) == (640, 427)
    assert shown["attributes"] and shown["thumbnail"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try_installed(Path(sys.argv[1]).absolute(), Path(scratch).resolve())
    print("The installed program works.")
