import shutil
from collections import Counter

import pytest

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.embedding.query_embedding import KnownWords, query_embedding
from core.errors import Cancelled, LookalikeError
from core.progress import Control
from core.query.query import Example, Match, Query
from core.search.results import Reason


def test_words_in_any_language_find_what_the_photo_shows(indexed, photo_of, sure):
    for words, subject in [
        ("a cat", "cat"),
        ("eine Tasse Kaffee", "coffee"),
        ("una motocicleta roja", "motorcycle"),
        ("rocket on the launch pad", "rocket"),
    ]:
        assert sure(indexed, Query(words)) == [photo_of[subject]]


def test_a_thing_that_is_not_there_has_no_sure_match(indexed):
    results = indexed.searcher.search(Query("giraffe"))
    assert (results.sure, len(results.ids)) == (0, 12)
    assert (results.scores[:-1] >= results.scores[1:]).all() and results.scores[0] < 0.5


def test_a_file_name_finds_that_file_alone(indexed, photo_of, sure):
    query = Query(photo_of["coins"].stem)
    assert sure(indexed, query) == [photo_of["coins"]]
    assert indexed.searcher.search(query).reasons[0] == Reason.MATCHING_CAPTION


def test_a_word_with_a_minus_leaves_out_what_shows_it(indexed, photo_of, sure):
    assert set(photo_of.values()) - set(sure(indexed, Query("-cat"))) == {photo_of["cat"]}
    assert len(sure(indexed, Query("-giraffe"))) == 12


def test_a_photos_strongest_attributes_name_it(indexed, photo_of):
    attributes = indexed.searcher.attributes(indexed.photos.find(photo_of["cat"]).id)
    assert len(attributes) >= 5 and any("cat" in name.split() for name in attributes)
    assert indexed.searcher.concepts_in_library().keys() >= set(attributes[:5])


def test_an_empty_library_answers_every_kind_of_query(engine, photo_of):
    example = (Example(photo_of["cat"]),)
    for query in (
        Query(),
        Query("cat -dog"),
        Query("cat", example, example),
        Query(like=example, match=Match.LOOK),
    ):
        assert len(engine.searcher.search(query).ids) == 0
    assert engine.duplicates.groups() == []


def test_without_the_model_text_and_details_still_work(offline_engine, photo_of, tmp_path, sure):
    for subject in ("temple", "motorcycle"):
        shutil.copy(photo_of[subject], tmp_path / f"{subject}.jpg")
    offline_engine.folders.add(tmp_path)
    offline_engine.indexer.run()
    assert sure(offline_engine, Query("Temple")) == [tmp_path / "temple.jpg"]
    assert sure(offline_engine, Query(like=(Example(photo_of["motorcycle"]),))) == [
        tmp_path / "motorcycle.jpg"
    ]
    assert "model" in offline_engine.searcher.search(Query("cat")).notice
    with pytest.raises(LookalikeError, match="needs the model"):
        offline_engine.searcher.search(Query("cat", match=Match.SUBJECT))


def test_a_taught_concept_follows_corrections_and_outlives_a_new_index(indexed, photos, photo_of, sure):
    cat, flower, coffee = (
        indexed.photos.find(photo_of[subject]).id for subject in ("cat", "flower", "coffee")
    )
    indexed.taught.mark("Žofie", [cat, flower], [coffee])
    assert set(sure(indexed, Query("zofie"))) == {photo_of["cat"], photo_of["flower"]}
    indexed.taught.mark("zofie", wrong_ids=[flower])
    assert [(c.name, c.right, c.wrong) for c in indexed.taught.all()] == [("Žofie", 1, 2)]
    indexed.folders.remove(photos)
    indexed.folders.add(photos)
    indexed.indexer.run(quick=True)
    assert sure(indexed, Query("Žofie")) == [photo_of["cat"]]
    indexed.taught.forget("ZOFIE")
    assert indexed.taught.all() == [] and photo_of["cat"] not in sure(indexed, Query("Žofie"))


def test_the_concepts_of_a_photo_that_has_gone_are_counted_no_more(indexed, photo_of):
    before, cat = indexed.searcher.concepts_in_library(), indexed.photos.find(photo_of["cat"]).id
    indexed.photos.hide([cat])
    assert Counter(before) - Counter(indexed.searcher.concepts_in_library()) == Counter(
        indexed.searcher.attributes(cat)
    )


def test_a_cancelled_search_stops_and_the_next_one_works(indexed):
    control = Control()
    control.cancel()
    with pytest.raises(Cancelled):
        indexed.searcher.search(Query("a cat"), control)
    with pytest.raises(Cancelled):  # Before it tries to read the example.
        indexed.searcher.search(Query(like=(Example(b"no picture"),)), control)
    assert indexed.searcher.search(Query("a cat")).sure == 1


def test_the_shipped_embeddings_of_names_are_what_the_network_gives(engine):
    known, tower = KnownWords.shipped(), engine.searcher.encoders.text_tower
    assert known.names.tolist() == AttributeEncoder.shipped().names.tolist()
    for name in known.names[::400].tolist():
        assert known.embedding(name.upper()) @ query_embedding(name, tower.embed) > 0.995, name
    assert known.embedding("a cat on a mat") is None
