import itertools
import random
import sys

import pytest

from core.analysers.text.terms import literal_words
from core.query.fields import folder_filter


def test_no_filter_allows_the_visible_photos(shelf):
    first, hidden, _, last = (shelf.add(f"top/{n}.jpg", width=None if n == 2 else 9) for n in range(4))
    shelf.hide(hidden)
    assert shelf.allowed("") == [first, last]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            ("may 2019", "ab"),
            ("2019-05-31", "b"),
            ("2019-06..", "c"),
            ("..2019-04", "d"),
            ("-may 2019", "cd"),
        ),
        *(
            ("rating:4", "b"),
            ("rating:4+", "ab"),
            ("rating:>4", "a"),
            ("rating:<=2", "cd"),
            ("rating:0", "d"),
        ),
        *(("rating:2..4", "bc"), ("-rating:5", "bcd"), ("rating:4+ -type:raw", "a")),
        *(("type:jpg", "ab"), ("type:RAW", "bd"), ("type:png", "c")),
        *(("camera:iphone12", "a"), ('camera:"eos 5d"', "b"), ("camera:%", ""), ("-camera:canon", "acd")),
        *(("tag:ETE", "a"), ('tag:"new york"', "b"), ("tag:new", ""), ("tag:100%", "c"), ("tag:___", "")),
        *(("size:>5mb", "b"), ("size:<100kb", "cd"), ("size:2..4mb", "a"), ("size:12mp", "ad")),
        *(("size:<800px", "c"), ("size:3000x4000", "d"), ("size:small", "c"), ("size:large", "abd")),
        *(("size:portrait", "a"), ("size:landscape", "bd"), ("size:square", "c"), ("size:panorama", "b")),
    ],
)
def test_filters_on_facts(shelf, text, expected):
    phone = {"camera": "Apple iPhone 12", "width": 3024, "height": 4032, "size": 3_000_000}
    reflex = {"camera": "Canon EOS 5D", "width": 9000, "height": 3000, "size": 8_000_000}
    ids = {
        "a": shelf.add("top/a.jpg", ["Été"], ["a.xmp"], taken="2019-05-01T00:00:00", rating=5, **phone),
        "b": shelf.add("top/b.jpg", ["New York"], ["b.CR2"], taken="2019-05-31T23:59:59", rating=4, **reflex),
        "c": shelf.add(
            "top/c", ["100%"], taken="2019-06-01T00:00:00", rating=2, format="png", width=9, height=9
        ),
        "d": shelf.add("top/d.nef", format="raw"),
    }
    assert shelf.allowed(text) == [ids[name] for name in expected]


def test_file_sizes_are_exact_to_the_byte(shelf):
    sizes = [0, 1, *(megabytes * 10**6 + more for megabytes in (1, 2, 5) for more in (-1, 0, 1, 500_000))]
    photos = {shelf.add(f"top/{size}.jpg", size=size): size for size in sizes}
    shelf.hide(shelf.add("top/gone.jpg", size=1_000_000))
    for least, most in itertools.combinations_with_replacement(sizes, 2):
        expected = [photo for photo, size in photos.items() if least <= size <= most]
        assert shelf.allowed(f"size:{least / 1000}..{most / 1000}kb") == expected


def test_folders_by_name_and_by_path(shelf):
    names = ["top/Café 2019/a.jpg", "top/Café 2019/day_1/b.jpg", "top/Café 2019b/c.jpg", "top/dayx1/cafe.jpg"]
    a, b, c, d = map(shelf.add, names)
    assert shelf.allowed("folder:cafe") == [a, b, c]
    assert (
        shelf.allowed("folder:2019/") == shelf.allowed(folder_filter(shelf.top / "top/Café 2019")) == [a, b]
    )
    assert (
        shelf.allowed("folder:day_1")
        == shelf.allowed(folder_filter(shelf.top / "TOP/café 2019/Day_1"))
        == [b]
    )
    assert shelf.allowed("folder:top -folder:cafe") == [d]
    assert shelf.allowed("folder:secret") == shelf.allowed("folder:%") == shelf.allowed("folder:';--") == []


@pytest.mark.skipif(sys.platform == "win32", reason="names on Windows are never bytes")
def test_names_that_are_not_utf8(shelf):
    shelf.add("top/other.jpg")
    photo = shelf.add("top/caf\udce9/old tram \udcff.jpg", companions=["\udcff.cr2"])
    for text in (folder_filter(shelf.top / "top/caf\udce9"), "folder:caf\udce9", '"old tram"', "type:raw"):
        assert shelf.allowed(text) == [photo]
    assert shelf.allowed('tag:\udcff camera:\udcff "a\udcff"') == []


def test_exact_words_are_in_order_whole_and_within_one_field(shelf):
    in_caption = shelf.add("top/a.jpg", caption="The RED, car!")
    in_name, in_folder = shelf.add("top/red_car.jpg"), shelf.add("top/Red Cár/b.jpg")
    in_tag, in_place = shelf.add("top/e.jpg", ["Old red car"]), shelf.add("top/f.jpg", place="Red Car, Peru")
    others = [
        shelf.add("top/c.jpg", caption="car red; red cars; tired car"),
        shelf.add("top/d.jpg", ["red", "car"]),
        shelf.add("top/red/car.jpg"),
    ]
    assert shelf.allowed('"red car"') == [in_caption, in_name, in_folder, in_tag, in_place]
    assert shelf.allowed('"the"') == [in_caption]
    assert shelf.allowed('-"red car"') == others


def test_exact_words_equal_a_plain_scan(shelf):
    chance = random.Random(3)
    parts = ["img", "12", "the", "dogs", "Dog", "東", "京", "ー", "é", " ", " ", " ", "_", "x1"]
    captions = ["".join(chance.choices(parts, k=12)) for _ in range(80)]
    photos = {
        shelf.add(f"a/{n + 900}.jpg", caption=text): literal_words(text) for n, text in enumerate(captions)
    }
    for _ in range(200):
        caption = chance.choice(captions)
        start = chance.randrange(len(caption))
        phrase = caption[start : start + chance.randint(1, 9)].strip()
        if wanted := literal_words(phrase):
            expected = [
                photo
                for photo, words in photos.items()
                if any(words[at : at + len(wanted)] == wanted for at in range(len(words)))
            ]
            assert shelf.allowed(f'"{phrase}"') == expected, phrase
