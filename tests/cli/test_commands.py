import base64
import io
import os
import shutil
import sys
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

import pytest
from PIL import Image


def test_version(lookalike):
    assert lookalike("--version").lines == [f"lookalike {version('lookalike')}"]


@pytest.mark.parametrize(
    "line",
    [
        "--library here status",
        "status --library here",
        "status --library=here",
        "--library x status --library here",
    ],
)
def test_the_library_is_named_before_or_after_the_command(lookalike, line):
    status = lookalike(*line.split(), "--json").json
    assert (status["library"], status["photos"], status["problems"]) == (os.path.abspath("here"), 0, [])


@pytest.mark.parametrize(
    ("line", "status", "hint"),
    [
        ("serach dog", 2, "Did you mean 'search'"),
        ("search dog --lmit 3", 2, "--lmit"),
        ("search --match smell", 2, "--match"),
        ("index --workers 0", 2, "--workers"),
        ("status --library", 2, "needs a folder"),
        ("concepts teach Rex", 2, "at least one photo"),
        ("saved delete caf\udce9", 2, "UTF-8"),
        ("gone/a.jpg", 1, "no file or folder gone"),
        ("index . gone", 1, "gone can't be added"),
        ("show gone.jpg", 1, "no file gone.jpg"),
        ("folders remove gone", 1, "not one of the library's folders"),
        ("search dog rating:lots", 1, "character 12"),
        ("search --like gone.jpg", 1, "gone.jpg"),
        ("search --like a.jpg --box 1,2,3", 1, "four numbers"),
        ("search --box 1,2,30,40", 1, "--like"),
        ("concepts forget gone", 1, "no taught concept"),
        ("search --saved gone", 1, "no saved search"),
        ("search --batch gone.jsonl", 1, "gone.jsonl can't be read"),
    ],
)
def test_a_failure_is_one_clear_line_and_changes_nothing(lookalike, line, status, hint):
    outcome = lookalike(*line.split())
    assert (outcome.status, outcome.out) == (status, b"")
    assert hint in outcome.err
    assert outcome.err.count("\n") == 1
    assert lookalike("folders", "--json").json == {"folders": []}


def test_an_empty_library_says_what_to_do(lookalike):
    for command in (["index"], ["search", "dog"]):
        outcome = lookalike(*command)
        assert outcome.status == 0
        assert "lookalike index FOLDER" in outcome.err


def test_offline_it_says_so_and_works_by_text(lookalike, photo_of):
    Path("photos").mkdir()
    tram = Path(shutil.copy(photo_of["cat"], "photos/tram.jpg")).resolve()
    Path("photos/broken.jpg").write_text("not a picture")

    outcome = lookalike("index", "photos", "--workers", 1, "--json")
    assert "without the model" in outcome.err
    assert "Reading photos" in outcome.err
    assert (outcome.json["photos"], outcome.json["pending"], outcome.json["model"]) == (1, 1, "missing")
    [problem] = outcome.json["problems"]
    assert problem["path"] == str(tram.with_name("broken.jpg"))
    assert problem["reason"] in lookalike("show", "photos/broken.jpg").err

    outcome = lookalike("search", "trams")
    assert (outcome.status, outcome.lines) == (0, [str(tram)])
    assert "lookalike model fetch" in outcome.err
    assert lookalike("model", "fetch").status == lookalike("model", "adopt", "photos").status == 1
    assert lookalike("model", "--json").json["ready"] is False


def test_folder_names_are_searched_from_the_library_folder_down_wherever_that_is(lookalike, photo_of):
    Path("trips/porto").mkdir(parents=True)
    shutil.copy(photo_of["cat"], "trips/porto")

    def found():
        return {word for word in ("trips", "porto", "archive") if lookalike("search", word).out}

    lookalike("index", "trips/porto", "--quick", "--workers", 1)
    assert found() == {"porto"}
    lookalike("index", "trips", "--quick", "--workers", 1)
    assert found() == {"trips", "porto"}
    os.rename("trips", "archive")
    lookalike("folders", "relocate", "trips", "archive")
    lookalike("index", "--quick", "--workers", 1)
    assert found() == {"archive", "porto"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid such names")
def test_odd_names_reach_programs_whole_and_terminals_escaped(lookalike, photo_of, monkeypatch):
    Path("photos").mkdir()
    odd = os.path.abspath("photos/tram caf\udce9\n\x1b[31m[bold].jpg")
    shutil.copy(photo_of["cat"], odd)
    lookalike("index", "photos", "--quick", "--workers", 1)

    assert lookalike("search", "tram", "--null").out == os.fsencode(odd) + b"\0"
    assert lookalike("search", "tram").out == os.fsencode(odd) + b"\n"
    assert lookalike("search", "tram", "--json").json["results"][0]["path"] == odd
    assert lookalike("show", odd, "--json").json["path"] == odd
    escaped = r"photos/tram caf\xe9\n\x1b[31m[bold].jpg"
    assert lookalike("show", odd).lines[0].endswith(escaped)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert lookalike("search", "tram").lines == [os.path.abspath(escaped)]


def test_show(lookalike, with_photos, photo_of):
    shown = lookalike("show", photo_of["cat"], "--json").json
    with Image.open(photo_of["cat"]) as photo:
        assert (shown["path"], shown["width"], shown["height"]) == (str(photo_of["cat"]), *photo.size)
    assert abs(datetime.fromisoformat(shown["taken"]).timestamp() - photo_of["cat"].stat().st_mtime) < 1
    assert (shown["caption"], shown["keywords"], shown["rating"]) == ("", [], None)
    assert any("cat" in attribute for attribute in shown["attributes"])
    assert Image.open(io.BytesIO(base64.b64decode(shown["thumbnail"]))).format == "JPEG"


def test_duplicates_come_best_first(lookalike, with_photos, photo_of):
    assert lookalike("duplicates", "--json").json == {"groups": []}
    Path("more").mkdir()
    with Image.open(photo_of["temple"]) as photo:
        photo.resize((480, 320)).save("more/small.jpg")
    lookalike("index", "more", "--workers", 1)
    group = [str(photo_of["temple"]), os.path.realpath("more/small.jpg")]
    assert lookalike("duplicates", "--json").json == {"groups": [group]}
    assert lookalike("duplicates").lines == group
