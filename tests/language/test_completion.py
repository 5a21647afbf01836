import pytest

from core.query.completion import Completion


@pytest.fixture
def completion(shelf):
    lisbon = ["typed::Lisbon", "country::Portugal"]
    shelf.add("top/Lisbon 2019/a.jpg", ["Lighthouse", "Euro 2016"], place_keys=lisbon, camera="Canon EOS 5D")
    shelf.add("top/Lisbon 2019/b.jpg", ["New Year"], place_keys=lisbon, format="heic")
    shelf.add("top/Brazil/c.jpg", place_keys=["typed::São Paulo"], camera="Apple iPhone 12")
    shelf.add("top/d.jpg", ["Emma Clarke", "Rose"], people=["Emma Clarke", "Rose"])
    shelf.hide(shelf.add("top/Lille/d.jpg", ["Lilies"], place_keys=["typed::Lille"], camera="Nikon D70"))
    shelf.teach("Lily")
    return Completion(shelf.catalogue, shelf.names, lambda: {"lighthouse": 1, "lion": 9, "street light": 20})


def test_taught_concepts_lead_and_then_what_most_photos_have(completion):
    assert [tuple(one) for one in completion.suggest("2019 li")] == [
        ("Lily", "taught", "2019 concept:Lily"),
        ("lion", "concept", "2019 lion"),
        ("Lisbon", "place", "2019 Lisbon"),
        ("Lighthouse", "tag", "2019 tag:Lighthouse"),
        ("street light", "concept", "2019 street light"),
    ]
    assert len(completion.suggest("li", limit=2)) == 2


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("dog in sao p", ["dog in São Paulo"]),
        ("new y", ['tag:"New Year"']),
        ("dog and emm", ["dog and Emma Clarke"]),
        ("a red ros", ["a red person:Rose"]),
        ("-emm", ["-Emma Clarke"]),
        ("person:cl", ['person:"Emma Clarke"']),
        ("place:s", ['place:"São Paulo"']),
        ("date:y", ["date:yesterday", 'date:"last year"']),
        ("port", ["Portugal"]),
        ("eur", ['tag:"Euro 2016"']),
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
