"""Saved searches outlive a folder's move and a change of the search language."""

import json

import pytest

from core.errors import LookalikeError
from core.media.box import Box
from core.query.query import Example, Query
from tests.library.pictures import rows


def test_saved_searches_follow_a_folder_that_is_located(library, home, album, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    new, box = home / "new place", Box(1, 2, 30, 20)
    trip = new / "trip"
    texts = {
        f"dog folder:{album} 2019": f'dog folder:"{new}" 2019',
        f'-Folder:"{album}/trip/" folder:“{album}”': f'-folder:"{trip}" folder:"{new}"',
        "folder:~/album/trip": f'folder:"{trip}"',
        "folder:~/ALBUM/trip": f'folder:"{trip}"',
    }
    texts |= {text: text for text in (f"folder:{album}2", "folder:trip", "folder:~/", f"\\folder:{album}")}
    for number, text in enumerate(texts):
        library.saved.save(str(number), Query(text))
    others = Example(home / "album2/a.jpg"), Example(b"pasted")
    library.saved.save(
        "like", Query("", (Example(album / "a.jpg", box), *others), (Example(album / "b.jpg"),))
    )
    album.rename(new)
    library.folders.relocate(album, new)
    *searches, like = library.saved.all().values()
    assert [query.text for query in searches] == list(texts.values())
    assert like == Query("", (Example(new / "a.jpg", box), *others), (Example(new / "b.jpg"),))


def test_a_saved_search_records_the_version_of_its_language(library):
    library.saved.save("dogs", Query("dog"))
    [(stored,)] = rows(library, "SELECT query FROM saved_searches")
    fields = json.loads(stored)
    assert fields.pop("language") == 2
    with library.catalogue.transaction() as db:
        db.execute("UPDATE saved_searches SET query = ?", (json.dumps(fields),))
        db.execute("INSERT INTO saved_searches VALUES ('later', ?)", (json.dumps({"language": 3}),))
    assert library.saved.all() == {"dogs": Query("dog")}
    with pytest.raises(LookalikeError, match="“later” was saved by a newer Lookalike"):
        library.saved.get("later")
    library.saved.delete("later")
    assert library.saved.too_new() == {}
