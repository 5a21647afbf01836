"""Conditions and descriptions together, on real photos, and words that mean nothing."""

import shutil

import pytest

from core.query.query import Query


@pytest.fixture
def named(indexed, photo_of):
    """The shared photos, with people marked on some of them."""
    for subject, person in (("cat", "Emma Clarke"), ("coffee", "Emma Clarke"), ("rocket", "Rose Clarke")):
        item = indexed.photos.find(photo_of[subject]).id
        with indexed.catalogue.transaction() as db:
            db.execute("UPDATE items SET people = json_array(?) WHERE id = ?", (person, item))
    return indexed


def test_a_name_narrows_and_the_rest_describes(named, photo_of, sure):
    assert set(sure(named, Query("show me all photos of Emma"))) == {photo_of["cat"], photo_of["coffee"]}
    assert sure(named, Query("Emma with a cat")) == [photo_of["cat"]]
    assert sure(named, Query("Emma without cats")) == [photo_of["coffee"]]


def test_a_taught_concept_narrows_like_a_name(named, photo_of, sure):
    cat, flower, coins = (named.photos.find(photo_of[subject]).id for subject in ("cat", "flower", "coins"))
    named.taught.mark("Žofie", [cat, flower], [coins])
    assert sure(named, Query("a cat with zofie")) == sure(named, Query("Žofie and Emma")) == [photo_of["cat"]]
    assert sure(named, Query("Emma but not Žofie")) == [photo_of["coffee"]]


def test_an_empty_result_names_what_emptied_it(named):
    def obstacle(text):
        query = Query(text)
        return named.searcher.explained(query, named.searcher.search(query)).obstacle

    assert obstacle("Emma in 1999 type:jpeg") == ("1999", False, "Emma type:jpeg", 2)
    assert obstacle("Emma and Rose") == ("Person: Rose Clarke", False, "Emma", 2)
    assert obstacle("motorcycle with Emma") == ("Person: Emma Clarke", False, "motorcycle", 1)
    assert obstacle("Charlotte with a cat") == ("Charlotte", True, "with a cat", 1)
    assert obstacle("giraffe with Emma") is obstacle("Emma") is None


def test_made_up_words_and_strangers_match_only_text(indexed, photo_of, tmp_path, sure):
    assert sure(indexed, Query("Oliver with a cat")) == sure(indexed, Query("blorptangle cat")) == []
    assert sure(indexed, Query("motorcyle")) == [photo_of["motorcycle"]]
    for name, subject in (("Oliver.jpg", "cat"), ("blorptangle.jpg", "coins"), ("Rose.jpg", "bricks")):
        shutil.copy(photo_of[subject], tmp_path / name)
    indexed.folders.add(tmp_path)
    indexed.indexer.run(quick=True)
    assert sure(indexed, Query("Oliver with a cat")) == [tmp_path / "Oliver.jpg"]
    assert sure(indexed, Query("blorptangle")) == [tmp_path / "blorptangle.jpg"]

    with indexed.catalogue.transaction() as db:
        rose = indexed.photos.find(tmp_path / "Rose.jpg").id
        db.execute("UPDATE items SET people = json_array('Rose') WHERE id = ?", (rose,))
    assert sure(indexed, Query("Rose")) == [tmp_path / "Rose.jpg"]
    assert tmp_path / "Rose.jpg" not in sure(indexed, Query("roses"))
