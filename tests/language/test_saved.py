from pathlib import Path

import pytest

from core.engine import Engine
from core.errors import LookalikeError
from core.media.box import Box
from core.query.query import Example, Match, Query, Sort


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
