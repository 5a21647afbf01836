import json
import os
from pathlib import Path

import pytest

from core.query.filters import allowed_rows
from core.query.parser import parse
from core.storage.catalogue import Catalogue
from core.storage.snapshot import LibraryIndex
from tests.library.pictures import insert_photo


class RowLibrary:
    """A real catalogue whose photos are rows alone, so that a test can have thousands."""

    def __init__(self, folder):
        self.catalogue = Catalogue(folder / "library")
        self.db = self.catalogue.db
        self._index = LibraryIndex(self.catalogue)
        self.top = folder / "secret-owner"

    def add(self, name, keywords=(), companions=(), **columns):
        """The first part of the name is the library folder."""
        path = self.top / name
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

    def allowed(self, text):
        parsed = parse(text)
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
