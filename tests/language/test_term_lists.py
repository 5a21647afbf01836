import json
import random
from collections import Counter, defaultdict

from core.scanning.folders import Folders
from core.storage.term_lists import of_term
from core.storage.text_index import terms_of
from tests.library.pictures import index_text

CHANGES = [
    "UPDATE files SET missing_since = 1",
    "UPDATE files SET missing_since = NULL",
    "UPDATE items SET rating = 3, place = 'p'",
    "UPDATE files SET size = 2500000, directory = 1",
    """UPDATE items SET keywords = '["e", "b"]'""",
    """UPDATE files SET companions = '[["x.NEF", 1, 1]]'""",
    "UPDATE files SET item = NULL",
    "DELETE FROM files",
]


def labels_of(directory, size, form, camera, rating, place, tags, companions):
    labels = [("directory", directory), ("megabytes", size // 10**6), ("type", form), ("rating", rating or 0)]
    labels += [("camera", camera), ("place name", place), *(("tag", tag) for tag in json.loads(tags))]
    labels += [("companion", "nef") for _ in json.loads(companions)]
    return [(kind, label) for kind, label in labels if label != ""]


def test_postings_and_label_counts_stay_true_through_any_changes(shelf):
    chance, db = random.Random(4), shelf.db
    for step in range(400):
        tags = chance.sample("bcdé", chance.randint(0, 3))
        columns = {"camera": chance.choice(["", "x"]), "width": chance.choice([None, 1])}
        shelf.add(f"top{step % 3}/{step}.jpg", tags, **columns)
        db.execute(f"{chance.choice(CHANGES)} WHERE id % 40 = ?", (chance.randrange(40),))
        index_text(db, chance.randint(1, step + 1))
    db.execute("DELETE FROM folders WHERE id = 1")

    expected, counts = defaultdict(dict), Counter()
    for photo, *columns in db.execute(
        "SELECT id, directory, size, format, camera, rating, place, keywords, companions FROM visible"
    ):
        labels = labels_of(*columns)
        counts.update(labels)
        for term, weight in (terms_of(db, photo) | {f"{kind}:{label}": 1 for kind, label in labels}).items():
            expected[term][photo] = weight
    assert len({kind for kind, _ in counts}) == 8
    assert {(kind, label): n for kind, label, n in db.execute("SELECT * FROM labels")} == counts
    posted = {term: of_term(db, term) for (term,) in db.execute("SELECT term FROM postings")}
    assert {term: sorted(zip(*found, strict=True)) for term, found in posted.items()} == {
        term: sorted(photos.items()) for term, photos in expected.items()
    }


def test_subfolders_are_those_with_visible_photos_at_any_depth(shelf):
    for name in ("a.jpg", "day 10/b.jpg", "Day 9/c.jpg", "Day 9/x/d.jpg", "bare/y/z/e.jpg"):
        shelf.add(f"top/{name}")
    shelf.add("top2/other/f.jpg")
    shelf.hide(shelf.add("top/gone/g.jpg"))
    shelf.hide(shelf.add("top/day 10/gone/h.jpg"))
    top, folders = shelf.top / "top", Folders(shelf.catalogue)
    expected = [(top / "bare", True), (top / "Day 9", True), (top / "day 10", False)]
    assert list(folders.subfolders(top).items()) == expected
    assert folders.subfolders(top / "bare/y") == {top / "bare/y/z": False}
