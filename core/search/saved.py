"""Searches that the user has named and kept."""

import base64
import json
from pathlib import Path
from typing import Any

from core.encoding.text import fold
from core.errors import LookalikeError
from core.library.catalogue import Catalogue
from core.photos.box import Box
from core.search.parser import parse
from core.search.query import Example, Match, Query, Sort


class SavedSearches:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self) -> dict[str, Query]:
        """In the order of their names."""
        rows = self._catalogue.db.execute("SELECT name, query FROM saved_searches").fetchall()
        return {name: _load(stored) for name, stored in sorted(rows, key=lambda row: fold(row[0]))}

    def get(self, name: str) -> Query:
        if (query := self.all().get(name)) is None:
            raise LookalikeError(f"There is no saved search named “{name}”.")
        return query

    def save(self, name: str, query: Query) -> None:
        """Replaces a search of the same name."""
        name = " ".join(name.split())
        if not name:
            raise LookalikeError("A saved search needs a name.")
        parse(query.text)
        with self._catalogue.transaction() as db:
            db.execute("INSERT OR REPLACE INTO saved_searches VALUES (?, ?)", (name, _dump(query)))

    def delete(self, name: str) -> None:
        with self._catalogue.transaction() as db:
            self.get(name)
            db.execute("DELETE FROM saved_searches WHERE name = ?", (name,))


def _dump(query: Query) -> str:
    return json.dumps(
        {
            "text": query.text,
            "like": [_dump_example(example) for example in query.like],
            "unlike": [_dump_example(example) for example in query.unlike],
            "match": query.match,
            "sort": query.sort,
        }
    )


def _dump_example(example: Example) -> dict[str, Any]:
    if isinstance(example.source, bytes):
        return {"picture": base64.b64encode(example.source).decode(), "box": example.box}
    return {"path": str(example.source.absolute()), "box": example.box}


def _load(stored: str) -> Query:
    fields = json.loads(stored)
    like, unlike = (tuple(map(_load_example, fields[side])) for side in ("like", "unlike"))
    return Query(fields["text"], like, unlike, Match(fields["match"]), Sort(fields["sort"]))


def _load_example(fields: dict[str, Any]) -> Example:
    source = Path(fields["path"]) if "path" in fields else base64.b64decode(fields["picture"])
    return Example(source, Box(*fields["box"]) if fields["box"] else None)
