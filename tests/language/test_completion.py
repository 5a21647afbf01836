import pytest

from core.query.completion import Completion


@pytest.fixture
def completion(shelf):
    shelf.add(
        "top/Lisbon 2019/a.jpg", ["Lighthouse", "Euro 2016"], place="Lisbon, Portugal", camera="Canon EOS 5D"
    )
    shelf.add("top/Lisbon 2019/b.jpg", ["New Year"], place="Lisbon, Portugal", format="heic")
    shelf.add("top/Brazil/c.jpg", place="São Paulo, Brazil", camera="Apple iPhone 12")
    shelf.hide(
        shelf.add("top/Lille/d.jpg", ["Lilies"], place="Lille, France", camera="Nikon D70", format="png")
    )
    shelf.db.execute("INSERT INTO concept_marks VALUES ('Lily', x'00', 9, 1, x'00', 'm')")
    return Completion(shelf.catalogue, lambda: {"lighthouse": 1, "lion": 9, "street light": 20})


def test_taught_concepts_lead_and_then_what_most_photos_have(completion):
    assert [tuple(one) for one in completion.suggest("2019 li")] == [
        ("Lily", "taught", "2019 Lily"),
        ("lion", "concept", "2019 lion"),
        ("Lisbon", "place", "2019 Lisbon"),
        ("Lighthouse", "tag", "2019 Lighthouse"),
        ("street light", "concept", "2019 street light"),
    ]
    assert len(completion.suggest("li", limit=2)) == 2


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("dog in sao p", ["dog in São Paulo"]),
        ("new y", ["New Year"]),
        ("port", ["Portugal"]),
        ("eur", ["Euro \\2016"]),
        ("dog -stre", ["dog -street-light"]),
        ("dog camera:", ['dog camera:"Apple iPhone 12"', 'dog camera:"Canon EOS 5D"']),
        ("-camera:eos", ['-camera:"Canon EOS 5D"']),
        ('tag:"new y', ['tag:"New Year"']),
        ("folder:li", ['folder:"Lisbon 2019"']),
        ("type:", ["type:jpeg", "type:heic"]),
        ("size:p", ["size:portrait", "size:panorama"]),
        ("rating:4", ["rating:4+"]),
        ("tag:x port", ["tag:x Portugal"]),
        *((text, []) for text in ("", "li ", "lion", "-", "%", '"li', "camera:nik", "caf\udce9")),
    ],
)
def test_completions(completion, typed, expected):
    assert [one.text for one in completion.suggest(typed)] == expected


def test_completion_follows_the_library(completion, shelf):
    assert completion.suggest("zeb") == []
    photo = shelf.add("top/e.jpg", ["Zebra"])
    assert [one.label for one in completion.suggest("zeb")] == ["Zebra"]
    shelf.hide(photo)
    assert completion.suggest("zeb") == []
