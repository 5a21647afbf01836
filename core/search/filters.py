"""Conditions on photos. Each gives SQL over the `visible` view, with the user's text as parameters."""

import functools
import os
import re
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from enum import Enum
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from core.encoding.text import fold, literal_words, query_terms
from core.library.paths import tree
from core.library.text_index import DIRECTORIES, TEXT_COLUMNS, folder_names, photo_text
from core.photos.names import Role, role_of


class Sql(NamedTuple):
    condition: str
    parameters: tuple[str | bytes | float, ...]


class Filter(Protocol):
    def sql(self) -> Sql: ...


@dataclass(frozen=True)
class Not:
    inner: Filter

    def sql(self) -> Sql:
        condition, parameters = self.inner.sql()
        return Sql(f"({condition}) IS NOT TRUE", parameters)


@dataclass(frozen=True)
class Taken:
    """Both days are included. None is an open end."""

    first: date | None
    last: date | None

    def sql(self) -> Sql:
        return Sql("taken BETWEEN ? AND ?", (str(self.first or date.min), f"{self.last or date.max}T24"))


class Measure(Enum):
    RATING = "coalesce(rating, 0)"
    BYTES = "size"
    PIXELS = "width * height"
    LONG_SIDE = "max(width, height)"
    ASPECT = "1.0 * width / height"


@dataclass(frozen=True)
class Between:
    """Both ends are included."""

    measure: Measure
    least: float
    most: float

    def sql(self) -> Sql:
        return Sql(f"{self.measure.value} BETWEEN ? AND ?", (self.least, self.most))


@dataclass(frozen=True)
class Dimensions:
    """Either way up."""

    long_side: int
    short_side: int

    def sql(self) -> Sql:
        return Sql("max(width, height) = ? AND min(width, height) = ?", (self.long_side, self.short_side))


@dataclass(frozen=True)
class Format:
    name: str

    def sql(self) -> Sql:
        if self.name != "raw":
            return Sql("format = ?", (self.name,))
        # A RAW file with a JPEG beside it is that JPEG's companion.
        partner = (
            "SELECT 1 FROM json_each(companions) WHERE is_raw_name(CAST(json_extract(value, '$[0]') AS BLOB))"
        )
        return Sql(f"format = ? OR (companions != '[]' AND EXISTS ({partner}))", (self.name,))


@dataclass(frozen=True)
class Camera:
    part: str

    def sql(self) -> Sql:
        cameras = "SELECT label FROM labels WHERE kind = 'camera' AND names_camera(label, ?)"
        return Sql(f"camera IN ({cameras})", (_squeezed(self.part),))


@dataclass(frozen=True)
class Tag:
    name: str

    def sql(self) -> Sql:
        tags = "SELECT label FROM labels WHERE kind = 'tag' AND fold(label) = ?"
        tagged = f"keywords != '[]' AND EXISTS (SELECT 1 FROM json_each(keywords) WHERE value IN ({tags}))"
        return Sql(tagged, (fold(self.name),))


@dataclass(frozen=True)
class Under:
    """In this folder or below it."""

    folder: Path

    def sql(self) -> Sql:
        ends = tree(self.folder)
        return Sql("path >= ? AND path < ?", (ends["first"], ends["last"]))


@dataclass(frozen=True)
class InFolderNamed:
    """The text is part of the path from the library folder down, without the file's name."""

    part: str

    def sql(self) -> Sql:
        named = f"SELECT directories.id FROM {DIRECTORIES} WHERE names_folder(directories.path, root.path, ?)"
        return Sql(f"directory IN ({named})", (fold(self.part).replace(os.sep, "/"),))


@dataclass(frozen=True)
class Phrase:
    """These words, in this order, in one piece of the photo's text."""

    text: str

    def sql(self) -> Sql:
        # The terms narrow it down, so that few photos' text is read.
        words = _spaced(self.text)
        terms = sorted(query_terms(words), key=len)[-3:]
        conditions = ["id IN (SELECT photo FROM terms, json_each(weights) WHERE key = ?)" for _ in terms]
        conditions.append(f"has_phrase(?, {TEXT_COLUMNS})")
        return Sql(" AND ".join(conditions), (*terms, words))


def allowed_ids(db: sqlite3.Connection, filters: Iterable[Filter]) -> np.ndarray:
    """The sorted ids of the visible photos that pass every filter."""
    for name, function in _FUNCTIONS.items():
        db.create_function(name, -1, function, deterministic=True)
    parts = [one.sql() for one in filters]
    where = " AND ".join(f"({part.condition})" for part in parts) or "TRUE"
    parameters = [parameter for part in parts for parameter in part.parameters]
    ids = db.execute(f"SELECT group_concat(id) FROM visible WHERE {where}", parameters).fetchone()[0]
    return np.sort(np.fromstring(ids or "", np.int64, sep=","))


def _squeezed(text: str) -> str:
    """So that "iphone12" and "iPhone 12" are one camera."""
    return re.sub(r"[\s-]+", "", fold(text))


@functools.lru_cache(maxsize=1024)  # Folder names, tags and places come again and again.
def _spaced(text: str) -> str:
    return f" {' '.join(literal_words(text))} "


def _has_phrase(
    phrase: str, path: bytes, root: bytes, title: str, caption: str, tags: str, place: str
) -> bool:
    text = photo_text(path, root, title, caption, tags, place)
    return any(phrase in _spaced(piece) for piece in (*text.own, *text.folders))


def _names_folder(directory: bytes, root: bytes, part: str) -> bool:
    return part in fold("/".join(["", *folder_names(directory, root), ""]))


_FUNCTIONS: dict[str, Callable[..., str | bool]] = {
    "fold": fold,
    "has_phrase": _has_phrase,
    "is_raw_name": lambda name: role_of(name.decode(errors="replace")) is Role.RAW,
    "names_camera": lambda camera, part: part in _squeezed(camera),
    "names_folder": _names_folder,
}
