"""Paths as the catalogue stores them: bytes, so that a range of them is a tree."""

import os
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
