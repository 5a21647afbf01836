import json
import os
from pathlib import Path

import pytest

from core.query.filters import allowed_rows
from core.query.library_names import LibraryNames
from core.query.parser import parse
from core.search.words.by_taught_concept import TAUGHT_NAMES
from core.storage.catalogue import Catalogue
from core.storage.snapshot import LibraryIndex
from tests.library.pictures import insert_photo


class RowLibrary:
    """A real catalogue whose photos are rows alone, so that a test can have thousands."""

    def __init__(self, folder):
        self.catalogue = Catalogue(folder / "library")
        self.db = self.catalogue.db
        self._index = LibraryIndex(self.catalogue)
        self.names = LibraryNames(self.catalogue, [TAUGHT_NAMES])
        self.top = folder / "secret-owner"

    def add(self, name, keywords=(), companions=(), **columns):
        """The first part of the name is the library folder."""
        path = self.top / name
        columns = {key: json.dumps(one) if isinstance(one, list) else one for key, one in columns.items()}
        with self.catalogue.transaction() as db:
            folder = self._id("folders", path=os.fsencode(self.top / Path(name).parts[0]))
            row = {"size": 1000, "mtime_ns": 0, "width": 4000, "height": 3000, "format": "jpeg"} | {
                "taken": "2010-01-01T00:00:00",
                "folder": folder,
                "directory": self._id("directories", path=os.fsencode(path.parent), folder=folder),
                "path": os.fsencode(path),
                "keywords": json.dumps(list(keywords)),
                "companions": json.dumps([[companion, 1, 1] for companion in companions]),
            }
            return insert_photo(db, **row | columns)

    def hide(self, photo):
        self.db.execute("UPDATE files SET missing_since = 1 WHERE item = ?", (photo,))

    def teach(self, name):
        self.db.execute("INSERT INTO concept_classifiers VALUES (?, x'00', 0)", (name,))

    def allowed(self, text, today=None):
        parsed = parse(text, self.names.vocabulary(), today)
        assert parsed.filters or not text
        with self._index.reading() as snapshot:
            return snapshot.ids[allowed_rows(snapshot, parsed.filters)].tolist()

    def _id(self, table, **row):
        known = self.db.execute(f"SELECT id FROM {table} WHERE path = ?", (row["path"],)).fetchone()
        if known:
            return known[0]
        insert = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.db.execute(insert, list(row.values())).lastrowid


@pytest.fixture
def shelf(tmp_path):
    shelf = RowLibrary(tmp_path)
    yield shelf
    shelf.catalogue.close()


@pytest.fixture(scope="session")
def family(tmp_path_factory):
    """The vocabulary of a library with the people, places and tags that the manual's examples name."""
    library = RowLibrary(tmp_path_factory.mktemp("family"))
    people = ["Emma Clarke", "Tom Clarke", "Rose Clarke", "May Okafor"]
    library.add("top/a.jpg", [*people, "dog", "Hund", "Grandma", "Weber reunion", "work"], people=people)
    towns = ["Paris", "Nice", "Rome", "München", "New York", "York", "St Ives", "Bath", "東京"]
    keys = [f"typed::{town}" for town in towns] + [f"country::{name}" for name in ("France", "Turkey", "US")]
    library.add("top/b.jpg", place_keys=keys)
    library.teach("Whiskers")
    yield library.names.vocabulary()
    library.catalogue.close()
