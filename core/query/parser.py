"""Turns typed text into words, words to leave out, and filters, as docs/search-language.md describes.

Whatever is not clearly a filter is words: people type whole sentences, and the search runs as they type.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.analysers.text.terms import literal_words
from core.errors import LookalikeError
from core.query.dates import DateError, read_period
from core.query.fields import FIELDS
from core.query.filters import Filter, Not, Phrase, Taken, Under

MOST_CHARACTERS = 5000
MOST_CHIPS = 40
ESCAPE = "\\"

_QUOTES = '"“”„'
_TOKEN = re.compile(r"\S+")
_PHRASE = re.compile(rf"[{_QUOTES}](?!\s)([^{_QUOTES}]+)(?<!\s)[{_QUOTES}][.,;:!?]*(?!\S)")
# A quoted value may lack its closing quote as yet. Within straight quotes, "" is one quote.
FIELD = re.compile(
    rf"""(?P<name>(?ai:{"|".join(FIELDS)})):
    (?: "(?P<quoted>(?:[^"]|"")*+)"? | [“„](?P<curly>[^“”]*)[“”]? | (?P<bare>\S*) )""",
    re.VERBOSE,
)
_LEFT_OUT = re.compile(r"-([^\W\d_]\S*?)[.,;:!?]*(?!\S)")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class QueryError(LookalikeError):
    def __init__(self, problem: str, position: int) -> None:
        super().__init__(f"At character {position + 1} of the search: {problem}.")
        self.position = position


class Chip(NamedTuple):
    """Something that was understood, and where it stands in the text."""

    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Parsed:
    words: str
    without: tuple[str, ...]
    filters: tuple[Filter, ...]
    chips: tuple[Chip, ...]


class Piece(NamedTuple):
    """A word has no label. A word to leave out has a label and no filter."""

    start: int
    end: int
    word: str = ""
    label: str = ""
    filter: Filter | None = None


def parse(text: str) -> Parsed:
    if len(text) > MOST_CHARACTERS:
        raise QueryError(f"a search can have at most {MOST_CHARACTERS:,} characters", MOST_CHARACTERS)
    found = list(_pieces(text))
    chips = tuple(Chip(piece.label, piece.start, piece.end) for piece in found if piece.label)
    if len(chips) > MOST_CHIPS:
        raise QueryError(f"a search can have at most {MOST_CHIPS} conditions", chips[MOST_CHIPS].start)
    words = " ".join(piece.word for piece in found if piece.word and not piece.label)
    if not literal_words(words) and (chips or not words.strip(_QUOTES + "-")):
        words = ""  # Punctuation around filters, or the first key of one.
    return Parsed(
        words=words,
        without=tuple(piece.word for piece in found if piece.word and piece.label),
        filters=tuple(piece.filter for piece in found if piece.filter),
        chips=chips,
    )


def remove_chip(text: str, chip: Chip) -> str:
    return _replaced(text, chip, "")


def as_plain_words(text: str, chip: Chip) -> str:
    return _replaced(text, chip, plain_words(text[chip.start : chip.end]))


def plain_words(text: str) -> str:
    """Query text that means just these words, whatever they look like."""
    tokens = re.sub(f"[{_QUOTES}]", "", text).split()
    return " ".join(ESCAPE + token if re.search(r"^[-\\]|[0-9:]", token) else token for token in tokens)


def field_filter(name: str, value: str) -> str:
    """Query text for a field, quoted where it has to be."""
    if re.search(rf"[\s{_QUOTES}]", value):
        value = '"' + value.replace('"', '""') + '"'
    return f"{name}:{value}"


def folder_filter(path: Path) -> str:
    return field_filter("folder", str(path))


def tag_filter(tag: str) -> str:
    return field_filter("tag", tag)


def field_value(match: re.Match[str]) -> str:
    return (match["quoted"] or "").replace('""', '"') or match["curly"] or match["bare"] or ""


def _replaced(text: str, chip: Chip, middle: str) -> str:
    return " ".join(part for part in (text[: chip.start].rstrip(), middle, text[chip.end :].lstrip()) if part)


def _pieces(text: str) -> Iterator[Piece]:
    position = 0
    while token := _TOKEN.search(text, position):
        piece = _filter(text, token.start()) or _negation(text, token.start())
        piece = piece or Piece(*token.span(), word=_readable(token[0].removeprefix(ESCAPE)))
        yield piece
        position = piece.end


def _negation(text: str, start: int) -> Piece | None:
    if text[start] != "-":
        return None
    if (piece := _filter(text, start + 1)) and piece.filter:
        return Piece(start, piece.end, label=f"Not {piece.label}", filter=Not(piece.filter))
    if field := FIELD.match(text, start + 1):
        return Piece(start, field.end())  # Its value is yet to be typed.
    if match := _LEFT_OUT.match(text, start):
        word = _readable(match[1])
        return Piece(start, match.end(), word, f"Without {word}")
    return None


def _filter(text: str, start: int) -> Piece | None:
    if (match := _PHRASE.match(text, start)) and literal_words(match[1]):
        return Piece(start, match.end(), label=f"“{_readable(match[1])}”", filter=Phrase(match[1]))
    if (match := FIELD.match(text, start)) and field_value(match).strip():
        return _field(match)
    try:
        dated = read_period(text, start)
    except DateError as error:
        raise QueryError(str(error), error.position) from None
    if dated is None:
        return None
    period, end = dated
    return Piece(start, end, label=period.label, filter=Taken(period.first, period.last))


def _field(match: re.Match[str]) -> Piece:
    name, value = match["name"].lower(), field_value(match)
    try:
        condition = FIELDS[name](value)
    except ValueError as error:
        raise QueryError(f"{name}: takes {error}, not “{_readable(value)}”", match.end("name") + 1) from None
    shown = (condition.folder.name or value) if isinstance(condition, Under) else value
    return Piece(*match.span(), label=f"{name.capitalize()}: {_readable(shown)}", filter=condition)


def _readable(text: str) -> str:
    """Composed, since the tokenizer reads "n" with a combining tilde as something other than "ñ".

    Bytes of a command line that are not UTF-8 arrive as lone surrogates, which no tokenizer takes.
    """
    return unicodedata.normalize("NFC", _LONE_SURROGATE.sub("\ufffd", text))
