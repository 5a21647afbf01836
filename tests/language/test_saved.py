import json
from pathlib import Path

import pytest

from core.collections.saved_searches import SavedSearches
from core.engine import Engine
from core.errors import LookalikeError
from core.media.box import Box
from core.query.parser import parse
from core.query.query import Example, Match, Query, Sort
from core.query.upgrade import from_version_1


def test_a_saved_search_comes_back_whole(tmp_path):
    like = (
        Example(tmp_path / "caf\udce9.jpg", Box(1, 2, 30, 40)),
        Example(bytes(range(256)), Box(0, 0, 9, 9)),
    )
    query = Query('dog "50%" \\2019', like, (Example(b"pasted"),), Match.DETAILS, Sort.OLDEST)
    with Engine(tmp_path / "library") as engine:
        engine.saved.save(" Rex's '; ", query)
    with Engine(tmp_path / "library") as engine:
        assert engine.saved.all() == {"Rex's ';": query}


def test_searches_are_listed_by_name_replaced_and_deleted(offline_engine):
    saved = offline_engine.saved
    for name, text in [("Zoo", "lion"), ("été", "sun"), ("apple", "old"), ("apple", "new")]:
        saved.save(name, Query(text))
    assert [query.text for query in saved.all().values()] == ["new", "sun", "lion"]
    saved.delete("été")
    assert list(saved.all()) == ["apple", "Zoo"]
    with pytest.raises(LookalikeError, match="no saved search named “été”"):
        saved.delete("été")


def test_an_example_is_found_again_from_another_working_folder(offline_engine):
    offline_engine.saved.save("a", Query(like=(Example(Path("a.jpg")),)))
    assert offline_engine.saved.all()["a"].like[0].source == Path.cwd() / "a.jpg"


@pytest.mark.parametrize(("name", "text"), [(" ", "dog"), ("a", "rating:lots")])
def test_a_nameless_or_mistaken_search_is_not_saved(offline_engine, name, text):
    with pytest.raises(LookalikeError):
        offline_engine.saved.save(name, Query(text))
    assert offline_engine.saved.all() == {}


@pytest.mark.parametrize(
    ("text", "chips", "words"),
    [
        ("3 dogs in may", [], "3 dogs in may"),
        ("beach without Emma -summer may 2019", ["Without summer", "May 2019"], "beach without Emma"),
        ("photos of 2018 or 2019", ["2018", "2019"], "photos of or"),
        ("place:Paris \\2019 tag:a", ["Tag: a"], "place:Paris 2019"),
        ("date:night 2019", ["2019"], "date:night"),
        ("whiskers last year", ["Concept: Whiskers"], "last year"),
    ],
)
def test_a_search_saved_in_version_1_keeps_its_meaning(shelf, family, text, chips, words):
    stored = {"language": 1, "text": text, "like": [], "unlike": [], "match": "overall", "sort": "best"}
    shelf.db.execute("INSERT INTO saved_searches VALUES ('old', ?)", (json.dumps(stored),))
    saved = SavedSearches(shelf.catalogue, lambda: family)
    saved.save("again", saved.get("old"))
    for query in saved.all().values():
        parsed = parse(query.text, family)
        assert ([chip.label for chip in parsed.chips], parsed.words) == (chips, words)


def test_old_text_that_means_the_same_is_left_as_it_is(family):
    text = 'red bicycle in 2019 -people "Tour de France" rating:4+'
    assert from_version_1(text, family) == text
    assert from_version_1("a bird -cat", family) == "a bird -cat"
    assert from_version_1("a bird 2019", family) == "2019 \\a bird"
