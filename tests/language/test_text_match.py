import math
import random
import unicodedata
from collections import Counter

import pytest

from core.analysers.text.terms import query_terms
from core.analysers.text.weights import MOST_TERMS
from core.search.words.by_text import match_photo, match_words
from core.storage.text_index import terms_of
from tests.library.pictures import index_text


def sure(shelf, words):
    match = match_words(shelf.db, words)
    return match.ids[match.coverage == 1].tolist()


def scores(match):
    return dict(zip(match.ids.tolist(), match.scores.tolist(), strict=True))


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Café in Zürich", "CAFE zurich"),
        (unicodedata.normalize("NFD", "Crème brûlée"), "crème brulee"),
        ("Hauptstraße", "HAUPTSTRASSE"),
        ("Łódź, Tromsø, İstanbul, Đà Nẵng", "lodz tromso istanbul da nang"),
        ("Οδός στην Αθήνα", "ΟΔΟΣ αθηνα"),
        ("Новогодняя ёлка", "ЕЛКА"),
        ("東京タワーの夜景", "タワー"),
        ("我的猫在睡觉", "猫"),
        ("ｶﾒﾗ", "カメラ"),
        (unicodedata.normalize("NFD", "서울에서"), "서울"),
        ("แมวน่ารัก", "แมว"),
        ("दिल्ली का किला", "किला"),
        ("مَدِينَة", "مدينة"),
        ("שָׁלוֹם", "שלום"),
        ("Birthday 🎂", "🎂"),
        ("The children's puppies on beaches", "a child with a puppy at the beach"),
        ("bus, leaf, movie, box, horse, tomato, shoe", "buses leaves movies boxes horses tomatoes shoes"),
        ("RoadTrip2019", "road trip"),
        ("RoadTrip2019", "roadtrip"),
    ],
)
def test_spelling_makes_no_difference(shelf, written, typed):
    shelf.add("top/a.jpg", caption="Something else")
    in_caption, in_name = shelf.add("top/b.jpg", caption=written), shelf.add(f"top/{written}.jpg")
    assert sure(shelf, typed) == [in_caption, in_name]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("parking", "park"),
        ("news", "new"),
        ("東京", "京都"),
        ("किला", "कील"),
        ("ガラス", "カラス"),
        ("the", "the"),
    ],
)
def test_other_words_stay_apart(shelf, written, typed):
    shelf.add("top/b.jpg", caption=written)
    assert sure(shelf, typed) == []


def test_every_field_counts_but_nothing_above_the_library_folder(shelf):
    fields = {
        "title": "Sunset",
        "caption": "Grandma",
        "keywords": ["Scuba diving"],
        "place": "Porto, Portugal",
    }
    photo = shelf.add("Archive/Lisbon 2019/tram.jpg", **fields)
    for word in ("archive", "lisbon", "tram", "sunset", "grandma", "scuba", "portugal"):
        assert sure(shelf, word) == [photo]
    assert sure(shelf, "secret") == sure(shelf, "jpg") == []


def test_a_camera_file_name_finds_that_file_alone(shelf):
    ids = {number: shelf.add(f"top/IMG_{number}.JPG") for number in range(1230, 1240)}
    for typed in ("IMG_1234", "img_1234.jpg", "1234", "img1234"):
        assert match_words(shelf.db, typed).ids.tolist() == [ids[1234]]
    other_camera = shelf.add("top/DSC_1234.JPG")
    assert sure(shelf, "IMG_1234") == [ids[1234]]
    assert sure(shelf, "1234") == [ids[1234], other_camera]
    assert match_photo(shelf.db, ids[1234]).ids.tolist() == []


def test_a_word_that_every_photo_has_weighs_almost_nothing_yet_finds_them(shelf):
    ids = [shelf.add(f"Lisbon 2019/{number}.jpg") for number in range(50)]
    tram = shelf.add("Lisbon 2019/tram.jpg")
    assert sure(shelf, "lisbon") == [*ids, tram]
    assert match_words(shelf.db, "lisbon").scores.max() < 0.02
    assert sure(shelf, "lisbon tram") == [tram]
    alone, both = (scores(match_words(shelf.db, words)) for words in ("tram", "lisbon tram"))
    assert both == pytest.approx(alone, abs=0.01)


def test_coverage_counts_words_that_no_photo_has(shelf):
    shelf.add("top/a.jpg")
    shelf.add("top/b.jpg", caption="red car")
    assert match_words(shelf.db, "red car").coverage.tolist() == [1]
    assert 0 < match_words(shelf.db, "red bicycle").coverage[0] < 0.5


def test_photos_with_like_text_are_found_by_example(shelf):
    captions = ["black dog on a beach", "black dog in snow", "black car", "tram"]
    ids = [shelf.add(f"top/{number}.jpg", caption=caption) for number, caption in enumerate(captions)]
    found = scores(match_photo(shelf.db, ids[0]))
    assert sorted(found, key=found.get, reverse=True) == ids[:3]


def test_hidden_and_unread_photos_and_old_text_are_not_found(shelf):
    shelf.hide(shelf.add("top/dog 1.jpg"))
    shelf.add("top/dog 2.jpg", width=None)
    edited = shelf.add("top/3.jpg", caption="dog")
    shelf.db.execute("UPDATE items SET caption = 'cat' WHERE id = ?", (edited,))
    index_text(shelf.db, edited)
    assert (sure(shelf, "dog"), sure(shelf, "cat")) == ([], [edited])


def test_adding_photos_leaves_the_rows_of_others_alone(shelf):
    first = shelf.add("top/a.jpg", caption="black dog")
    before = shelf.db.execute("SELECT * FROM terms").fetchall()
    shelf.add("top/b.jpg", caption="black cat")
    assert shelf.db.execute("SELECT * FROM terms WHERE item = ?", (first,)).fetchall() == before


def test_scores_equal_plain_tf_idf(shelf):
    chance = random.Random(1)
    vocabulary = ["dog", "cat", "red", "car", "snow", "tree", "boat", "hill"]
    texts = [chance.choices(vocabulary, range(8, 0, -1), k=chance.randint(1, 6)) for _ in range(60)]
    vectors = {}
    for number, words in enumerate(texts):
        weights = {word: 1 + math.log(count) for word, count in Counter([*words, str(number)]).items()}
        norm = math.hypot(*weights.values())
        photo = shelf.add(f"the/{number}.jpg", caption=" ".join(words))
        vectors[photo] = {word: weight / norm for word, weight in weights.items()}
    for _ in range(30):
        words = chance.sample(vocabulary, chance.randint(1, 3))
        idf = {word: math.log(61 / (sum(word in text for text in texts) + 0.5)) for word in words}
        expected = {
            photo: sum(vector.get(word, 0) * idf[word] for word in words) / math.hypot(*idf.values())
            for photo, vector in vectors.items()
            if vector.keys() & words
        }
        assert scores(match_words(shelf.db, " ".join(words))) == pytest.approx(expected, abs=0.01)


def test_terms_of_a_captioned_and_tagged_photo_take_little_room(shelf):
    chance = random.Random(2)
    words = ["".join(chance.choices("bcdfghklmnoeiu", k=chance.randint(3, 8))) for _ in range(2000)]
    with shelf.catalogue.transaction():
        for number in range(2000):
            caption, tags = " ".join(chance.sample(words, 6)), chance.sample(words, 3)
            shelf.add(
                f"Pictures/Summer 2019/IMG_{number:04}.jpg", tags, caption=caption, place="Porto, Portugal"
            )
    shelf.db.executescript("DELETE FROM postings; DELETE FROM terms")
    freed = shelf.db.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
    assert 100 < freed.fetchone()[0] / 2000 < 650


def test_an_endless_caption_is_cut_short(shelf):
    photo = shelf.add("top/tram.jpg", caption=" ".join(map(str, range(5000))))
    assert len(terms_of(shelf.db, photo)) == MOST_TERMS
    assert sure(shelf, "top tram") == [photo]


def test_a_name_that_is_not_utf8_keeps_its_other_words():
    assert query_terms("caf\udce9 tram.jpg") == ["caf", "tram"]


@pytest.mark.parametrize(
    ("name", "typed", "is_found"),
    [
        ("DSC04711.jpg", "4711", True),
        ("P1014711.jpg", "4711", True),
        ("IMG_0042.jpg", "42", True),
        ("Sommerurlaub.jpg", "Sommer", True),
        ("Sommerurlaub/a.jpg", "Urlaub", True),
        ("mybirthdayparty.jpg", "party", True),
        ("Catalonia.jpg", "cat", False),
        ("Lightroom/a.jpg", "room", False),
    ],
)
def test_part_of_a_name_finds_it(shelf, name, typed, is_found):
    photo = shelf.add(f"top/{name}")
    assert sure(shelf, typed) == [photo] * is_found
