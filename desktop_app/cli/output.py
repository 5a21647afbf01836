"""Results go to standard output, and everything else to standard error."""

import errno
import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import typer

from core import LookalikeError

CLOSED_PIPE = 141

# Control characters, those that reorder text, and the stand-ins for bytes that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escapes control characters, so that a file name or caption can't send commands to the terminal."""
    return _UNPRINTABLE.sub(_escape, text)


def say(message: str) -> None:
    if sys.stderr:  # A program that was started without a console has none.
        print(printable(message), file=sys.stderr, flush=True)


def explained(error: Exception) -> str:
    if isinstance(error, LookalikeError | OSError):
        return str(error)
    if os.environ.get("LOOKALIKE_DEBUG"):
        raise error
    return f"Unexpected {error!r}. LOOKALIKE_DEBUG=1 shows where it came from."


def write_json(value: object) -> None:
    _write([json.dumps(value).encode() + b"\n"])


def write_lines(lines: Iterable[str]) -> None:
    """Writes text for people to read, with control characters escaped."""
    _write(_for_people(line) + b"\n" for line in lines)


def write_paths(paths: Iterable[Path | str], null: bool) -> None:
    """A program gets each name's exact bytes; a terminal gets them made printable."""
    if sys.stdout.isatty() and not null:
        write_lines(map(str, paths))
    else:
        _write(os.fsencode(path) + (b"\0" if null else b"\n") for path in paths)


def _for_people(line: str) -> bytes:
    return printable(line).encode(sys.stdout.encoding, "backslashreplace")


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return (
        f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else match[0].encode("unicode_escape").decode()
    )


def _write(chunks: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python flushes again at exit, which would raise the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL.
            raise typer.Exit(CLOSED_PIPE) from None
        raise
