"""A new analyser takes one file and one line of the list. These tests add one to a copy of the source."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import core
from tests.library.pictures import picture

TOY = '''
import os

from core.analysers.declaration import Analyser


def _load(model):
    if os.environ.get("TOY") == "no model":
        raise OSError("its model is damaged")

    def colours(picture):
        """Any number of codes: one for each of some pixels."""
        if picture.width == 31:
            raise ValueError("too narrow")
        if picture.width == 32:
            os._exit(139)
        return b"".join(b"toy!" + bytes(picture.image.getpixel((x, 0))) for x in range(picture.width // 8))

    return colours


TOY = Analyser("toy", os.environ.get("TOY_VERSION", "1"), _load, side=lambda size: 64, compatible=("1",))
'''
INDEX = """
import json, sys
from pathlib import Path
from core import Engine
if __name__ == "__main__":
    done = {}
    def note(progress):
        done[progress.stage] = progress.done
    with Engine(Path("library"), Path(sys.argv[1])) as engine:
        before = engine.photos.status().pending
        exec(sys.argv[2])
        status = engine.photos.status()
    problems = {problem.path.name: problem.reason for problem in status.problems}
    print(json.dumps({"pending": [before, status.pending], "done": done, "problems": problems}))
"""
RUN = "engine.indexer.run(workers=1, on_progress=note)"


@pytest.fixture
def with_toy(library, home, models, tmp_path):
    """Runs a statement on the library, with the toy analyser in the list."""
    library.close()
    copy = shutil.copytree(Path(core.__file__).parent, tmp_path / "core")
    (copy / "analysers/toy.py").write_text(TOY)
    registry = copy / "analysers/registry.py"
    listed = "ANALYSERS = (\n"
    registry.write_text(registry.read_text().replace(")\n\nOF_FILES", "    TOY,\n)\n\nOF_FILES", 1))
    registry.write_text(
        registry.read_text().replace(listed, f"from core.analysers.toy import TOY\n{listed}", 1)
    )
    (tmp_path / "index.py").write_text(INDEX)

    def run(statement=RUN, **environment):
        command = [sys.executable, tmp_path / "index.py", models, statement]
        done = subprocess.run(command, cwd=home, env=os.environ | environment, capture_output=True, text=True)
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return run


def stored(home, table="toy_codes", column="data"):
    with closing(sqlite3.connect(home / "library/catalogue.sqlite")) as db:
        rows = db.execute(f"SELECT path, {column} FROM files JOIN {table} ON frame = item")
        return {os.path.basename(path).decode(): value for path, value in rows}


def test_it_gets_status_progress_resuming_copying_and_wiping(with_toy, home, album):
    keypoints = stored(home, "keypoints_codes", "serial")
    assert with_toy("engine.indexer.run(quick=True, workers=1)")["pending"] == [5, 5]
    assert stored(home) == {}

    report = with_toy()
    assert (report["pending"], report["done"]["detail"]) == ([5, 0], 5)
    assert [len(codes) for codes in stored(home).values()] == [8 * 7] * 5
    assert stored(home, "keypoints_codes", "serial") == keypoints

    shutil.copy2(album / "a.jpg", album / "trip/copy.jpg")
    assert "detail" not in with_toy()["done"]
    codes = stored(home)
    assert codes["copy.jpg"] == codes["a.jpg"]

    with_toy(f"engine.folders.exclude(Path({str(album / 'trip')!r}))")
    everything = b"".join(path.read_bytes() for path in (home / "library").rglob("*.*"))
    assert (codes["c.jpg"] in everything, codes["b.jpg"] in everything) == (False, True)


def test_its_failures_hold_back_nothing_else_and_old_results_serve_until_redone(with_toy, home, album):
    assert "The toy analysis can't start: its model is damaged" in with_toy(TOY="no model")
    assert len(stored(home, "embedding_codes")) == 5

    picture(album / "fails.jpg", 20, size=(31, 40))
    picture(album / "crashes.jpg", 21, size=(32, 40))
    report = with_toy()
    assert report["problems"] == {
        "fails.jpg": "the toy analysis failed: too narrow",
        "crashes.jpg": "the toy analysis crashed on it",
    }
    assert (report["pending"][1], len(stored(home)), len(stored(home, "keypoints_codes"))) == (0, 5, 7)

    assert with_toy("pass", TOY_VERSION="2") == {"pending": [7, 7], "done": {}, "problems": {}}
    assert set(stored(home, column="version").values()) == {"1"}
    with_toy(TOY_VERSION="2")
    assert set(stored(home, column="version").values()) == {"2"}
