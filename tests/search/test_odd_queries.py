"""Queries in decomposed Unicode, and examples of extreme shapes."""

import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from PIL import Image

from core.media.box import Box
from core.query.parser import parse
from core.query.query import Example, Query
from core.search.example.example_picture import read_example


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("text", ["niños", "пёс", "고양이", "café -fusée", '"crème brûlée" tag:été camera:é'])
def test_a_decomposed_query_means_the_same(indexed, text):
    ours, theirs = parse(text), parse(decomposed(text))
    assert (theirs.words, theirs.without) == (ours.words, ours.without)
    assert [chip.label for chip in theirs.chips] == [chip.label for chip in ours.chips]
    assert [decomposed(text)[chip.start : chip.end] for chip in theirs.chips] == [
        decomposed(text[chip.start : chip.end]) for chip in ours.chips
    ]
    found = [indexed.searcher.search(Query(form)) for form in (text, decomposed(text))]
    assert found[0].ids.tolist() == found[1].ids.tolist() and found[0].sure == found[1].sure


def test_a_decomposed_name_is_the_same_taught_concept(indexed, photo_of, sure):
    indexed.taught.mark(decomposed("Mïa"), [indexed.photos.find(photo_of["cat"]).id])
    indexed.taught.mark("Mïa", wrong_ids=[indexed.photos.find(photo_of["coins"]).id])
    assert len(indexed.taught.all()) == 1
    for form in (str, decomposed):
        assert sure(indexed, Query(form("Mïa")))[0] == photo_of["cat"]
        assert indexed.completion.suggest(form("mï"))[0].kind == "taught"


@pytest.mark.parametrize("on_disk", [str, decomposed])
def test_a_folder_is_found_in_either_form(offline_engine, photo_of, tmp_path, sure, on_disk):
    for name, subject in ((on_disk("niños"), "cat"), ("ninos", "coins")):
        (tmp_path / name).mkdir()
        shutil.copy(photo_of[subject], tmp_path / name)
    offline_engine.folders.add(tmp_path)
    offline_engine.indexer.run()
    for form in (str, decomposed):
        found = sure(offline_engine, Query(form(f'folder:"{tmp_path / "niños"}"')))
        assert [path.name for path in found] == [photo_of["cat"].name]


@pytest.mark.parametrize(("first", "second"), [(str, decomposed), (decomposed, str)])
def test_a_saved_search_answers_to_either_form(offline_engine, first, second):
    saved = offline_engine.saved
    saved.save(first("niños"), Query("old"))
    saved.save(second("niños"), Query("new"))
    assert saved.all() == {first("niños"): Query("new")} and saved.get(second("niños")) == Query("new")
    saved.delete(second("niños"))
    assert saved.all() == {}


def strip(folder, width, height):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    Image.fromarray(pixels).save(path := folder / "strip.png", compress_level=0)
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
@pytest.mark.parametrize("size", [(249_000, 2), (2, 249_000), (249_000, 12)])
def test_a_strip_takes_little_memory_as_an_example_and_when_indexed(tmp_path, size):
    script = f"""
from pathlib import Path
from core.analysers.keypoints.encode import detail_side, encode_detail
from core.engine import Engine
from core.media.box import Box
from core.media.decode import decode
from core.query.query import Example, Match, Query
path = Path({str(strip(tmp_path, *size))!r})
encode_detail(decode(path, detail_side).image)
with Engine(path.with_name("library")) as engine:
    for box in (None, Box(0, 0, 200_000, 9)) if {min(size)} > 9 else (None,):
        for match in (Match.OVERALL, Match.LOOK):
            engine.searcher.search(Query(like=(Example(path, box),), match=match))
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 300_000


@pytest.mark.parametrize("box", [None, Box(0, 0, 80_000, 100)])
def test_a_long_example_is_not_kept_at_its_full_size(offline_engine, tmp_path, box):
    picture = read_example(Example(strip(tmp_path, 100_000, 100), box), None, offline_engine.photos)
    assert picture.size == (100_000, 100)
    assert max(picture.whole.width, picture.surroundings.width) < 50_000
