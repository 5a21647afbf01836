"""People, places and tags. The manual's tables, which test_manual.py runs, have the usual cases."""

from datetime import date

import pytest

from core.query.languages import languages
from core.query.parser import as_plain_words, parse, plain_words, remove_chip
from desktop_app.state.query_text import QueryText


def read(text, vocabulary):
    parsed = parse(text, vocabulary)
    return " · ".join(chip.label for chip in parsed.chips), parsed.words


@pytest.mark.parametrize(
    "text",
    [
        *(
            "a red rose",
            "roses",
            "nice sunset",
            "turkey on a plate",
            "baby in bath",
            "men at work",
            "dog",
            "Hund",
        ),
        *(
            "Emma Watson",
            "Paris Hilton",
            "a fall",
            "about to fall off",
            "runs past an official",
            "hot spring",
        ),
        *("people taking photos", "photo booth", "show jumping", "sans serif", "Christmas stocking"),
        *("a woman in her 20s", "the last day of school", "do not enter sign", "gato no sofá", "look at us"),
        *("a man without a shirt plays tennis", "children build a big snowman in the winter"),
    ],
)
def test_descriptions_stay_whole(text, family):
    assert read(text, family) == ("", text)


@pytest.mark.parametrize(
    ("text", "chips", "words"),
    [
        ("emma rose", "Person: Emma Clarke · Person: Rose Clarke", ""),
        ("tom beach", "Person: Tom Clarke", "beach"),
        ("Emmas Geburtstag", "Person: Emma Clarke", "Geburtstag"),
        ("dog in New York at night", "Place: New York", "dog at night"),
        ("st. ives", "Place: St Ives", ""),
        ("in the US", "Place: US", ""),
        ("東京", "Place: 東京", ""),
        ("Paris, Nice and Rome", "Place: Paris or Nice or Rome", ""),
        ("from Paris to Nice", "Place: Paris or Nice", ""),
        ("Turkey beach", "Place: Turkey", "beach"),
        ("that dog we saw in Rome", "Place: Rome", "dog"),
        ("old photos of dogs from the 90s", "1990s", "dogs"),
        ("at the beach in August", "August", "beach"),
        ("-New York", "Not Place: New York", ""),
        ("not in Paris or Rome", "Not Place: Paris · Not Place: Rome", ""),
        ("street without parked cars in Rome", "Without parked cars · Place: Rome", "street"),
        ("with May last year", f"Person: May Okafor · {date.today().year - 1}", ""),
        ("May in 2015", "Person: May Okafor · 2015", ""),
        ("May in May", "Person: May Okafor · May", ""),
        ("sofa without Whiskers", "Not Concept: Whiskers", "sofa"),
        ("can you show me Tom please", "Person: Tom Clarke", ""),
    ],
)
def test_chips_keep_their_meaning_when_settled_and_go_when_told(text, chips, words, family):
    assert read(text, family) == (chips, words)
    settled = QueryText.of(text, family)
    assert (settled.typed, read(settled.text, family)) == (words, (chips, words))
    assert parse(settled.text, family).filters == parse(text, family).filters
    for chip in parse(settled.text, family).chips:
        for change in (remove_chip, as_plain_words):
            assert chip.label not in read(change(settled.text, chip), family)[0].split(" · ")


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("Rose at the beach", {"“Rose” as a word": ("", "Rose at the beach")}),
        ("roast turkey", {"Place: Turkey": ("Place: Turkey", "roast")}),
        ("May", {"Date: May": ("May", ""), "“May” as a word": ("", "May")}),
        ("summer dress", {"Date: Summer": ("Summer", "dress")}),
        ("Emma and Tom in Paris in June", {}),
    ],
)
def test_the_other_reading_is_offered_and_leads_back(text, offers, family):
    alternatives = parse(text, family).alternatives
    assert {one.label: read(one.text, family) for one in alternatives} == offers
    for one in alternatives:
        back = [read(other.text, family)[0] for other in parse(one.text, family).alternatives]
        assert read(text, family)[0] in back


def test_plain_words_escapes_only_what_it_must(family):
    assert [plain_words(text, family) for text in ("red car", "rose", "easter")] == [
        "red car",
        "\\rose",
        "\\easter",
    ]


def test_a_name_finds_marks_tags_and_mentions_and_a_field_only_the_marks(shelf):
    smith = shelf.add("top/a.jpg", ["Emma Smith"], people=["Emma Smith"])
    jones = shelf.add("top/b.jpg", ["Emma Jones"], people=["Emma Jones"], caption="With Mr Smith")
    in_name = shelf.add("top/Emma at six.jpg")
    shelf.add("top/c.jpg", place="Lake Emma", place_keys=["typed::Lake Emma"])
    assert shelf.allowed("emma") == [smith, jones, in_name]
    assert shelf.allowed("person:emma") == [smith, jones]
    assert shelf.allowed("Emma Smith") == shelf.allowed('person:"emma smith"') == [smith]
    assert shelf.allowed("person:zoe") == []


def test_a_photos_own_place_outweighs_its_text(shelf):
    located = shelf.add("top/a.jpg", place_keys=["typed::Paris"])
    in_folder = shelf.add("top/Paris/b.jpg")
    shelf.add("top/c.jpg", caption="Leaving for Paris", place_keys=["typed::London"])
    assert (shelf.allowed("in Paris"), shelf.allowed("place:paris")) == ([located, in_folder], [located])


def test_names_that_are_only_tags_narrow_too(shelf):
    both, _ = shelf.add("top/a.jpg", ["Emma", "Rose"]), shelf.add("top/b.jpg", ["Emma"])
    assert shelf.allowed("Emma and Rose") == [both]


def test_rejects_have_the_rating_minus_one(shelf):
    reject, unrated = shelf.add("top/a.jpg", rating=-1), shelf.add("top/b.jpg")
    assert (shelf.allowed("rating:-1"), shelf.allowed("rating:0")) == ([reject], [unrated])


def test_the_vocabulary_is_kept_until_a_name_comes_or_goes(shelf):
    shelf.add("top/a.jpg", people=["Emma"])
    first = shelf.names.vocabulary()
    shelf.add("top/b.jpg", people=["Emma"])
    assert shelf.names.vocabulary() is first
    photo = shelf.add("top/c.jpg", people=["Tom"])
    assert shelf.names.vocabulary().named("tom")
    shelf.hide(photo)
    shelf.teach("Whiskers")
    assert [name.label for name in shelf.names.vocabulary().names] == ["Emma", "Whiskers"]


def test_every_language_has_the_same_keys():
    for data in languages().values():
        for section in ("words", "dates", "units"):
            assert data[section].keys() == languages()["en"][section].keys()
