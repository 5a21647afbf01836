"""`lookalike search --batch`: a JSON query a line in, a JSON answer a line out."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from core import Example, LookalikeError, decode_lines
from desktop_app.cli.output import explained, say, write_json
from desktop_app.cli.request import Request, answer, boxed, extended, say_notice

if TYPE_CHECKING:
    from core import Engine

_Choice = TypeVar("_Choice", bound=StrEnum)

_PATH = re.compile("[^\0\ud800-\udc7f\udd00-\udfff]+")  # U+DC80 to U+DCFF stand for raw bytes.
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "text": ((str,), "a string"),
    "like": ((list, str), "a list of paths"),
    "unlike": ((list, str), "a list of paths"),
    "box": ((list,), "[x, y, w, h]"),
    "match": ((str,), "a string"),
    "sort": ((str,), "a string"),
    "limit": ((int,), "a whole number"),
    "all": ((bool,), "true or false"),
}


def answer_batch(engine: "Engine", file: Path, options: Request, box: Sequence[str] | None) -> bool:
    """Answers each line as it arrives. Returns whether all succeeded."""
    all_good = True
    ignored: set[str] = set()
    notices: set[str] = set()
    for number, line in enumerate(_lines(file), 1):
        if not line.strip():
            continue
        try:
            fields = _fields(line)
            for key in sorted(fields.keys() - _KEYS.keys() - ignored):
                say(f"Line {number}: “{key}” is not part of a query, and is ignored.")
                ignored.add(key)
            reply = answer(engine, _request(fields, options, box)).as_json()
        except Exception as error:  # A bad line must not stop the others.
            reply = {"results": [], "ms": 0, "error": explained(error)}
            say(f"Line {number}: {reply['error']}")
            all_good = False
        if "notice" in reply and reply["notice"] not in notices:
            say_notice(engine, reply["notice"])
            notices.add(reply["notice"])
        write_json(reply)
    return all_good


def _lines(file: Path) -> Iterator[str]:
    try:
        with open(sys.stdin.fileno() if str(file) == "-" else file, "rb", closefd=str(file) != "-") as stream:
            yield from decode_lines(stream)
    except OSError as error:
        raise LookalikeError(f"{file} can't be read: {error.strerror}.") from error


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line.removeprefix("\ufeff"))  # Concatenated files have a BOM in the middle.
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg} at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
        )
        raise LookalikeError(f'This is not JSON ({cause}). A query looks like {{"text": "dog"}}.') from None
    if not isinstance(fields, dict) or (fields and not fields.keys() & _KEYS.keys()):
        raise LookalikeError(f"A query is a JSON object with some of: {', '.join(_KEYS)}.")
    fields = {key: value for key, value in fields.items() if value is not None}
    for key, (types, description) in _KEYS.items():
        if key in fields and type(fields[key]) not in types:
            raise LookalikeError(f"“{key}” must be {description}.")
    return fields


def _request(fields: dict[str, Any], options: Request, box: Sequence[str] | None) -> Request:
    query = extended(
        options.query, fields.get("text", ""), _examples(fields, "like"), _examples(fields, "unlike")
    )
    query = dataclasses.replace(
        query, match=_choice(fields, "match", query.match), sort=_choice(fields, "sort", query.sort)
    )
    if box := fields.get("box") or box:
        query = boxed(query, box)
    if fields.get("limit", 0) < 0:
        raise LookalikeError("“limit” can't be negative.")
    return Request(query, fields.get("limit", options.limit), fields.get("all", options.everything))


def _examples(fields: dict[str, Any], key: str) -> list[Example]:
    paths = fields.get(key, [])
    paths = [paths] if isinstance(paths, str) else paths
    if not all(isinstance(path, str) and _PATH.fullmatch(path) for path in paths):
        raise LookalikeError(f"“{key}” must be a list of paths.")
    return [Example(Path(path)) for path in paths]


def _choice(fields: dict[str, Any], key: str, default: _Choice) -> _Choice:
    choices = type(default)
    try:
        return choices(fields.get(key, default))
    except ValueError:
        raise LookalikeError(f"“{key}” must be one of: {', '.join(choices)}.") from None
