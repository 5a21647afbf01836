"""Paths as the catalogue stores them: bytes, so that a range of them is a tree."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

SEPARATOR = os.fsencode(os.sep)

# Matches a directory and all below it. Its parameters come from `tree`.
IN_TREE = "(path = :top OR path >= :first AND path < :last)"


def stored(path: Path | str) -> bytes:
    return os.fsencode(path)


def loaded(path: bytes) -> Path:
    return Path(os.fsdecode(path))


def tree(top: Path | str) -> dict[str, bytes]:
    stem = stored(top).rstrip(SEPARATOR)
    return {"top": stored(top), "first": stem + SEPARATOR, "last": stem + bytes([SEPARATOR[0] + 1])}


def on_disk(path: Path) -> Path:
    """Without links, and spelt as the disk spells it: a Mac's or a FAT disk answers to any case."""
    real = Path(os.path.realpath(path.expanduser()))
    spelt = Path(real.anchor)
    for name in real.parts[1:]:
        with suppress(OSError):
            # A large folder is slow to list, so a disk that tells case apart is not asked.
            other_case = name.swapcase() if name.isascii() else name
            may_differ = name != other_case or not name.isascii()
            if may_differ and os.path.exists(spelt / other_case) and name not in (names := os.listdir(spelt)):
                name = next((other for other in names if _caseless(other) == _caseless(name)), name)
        spelt /= name
    return spelt


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
