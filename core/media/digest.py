"""The hash that identifies a file's content."""

from collections.abc import Callable
from pathlib import Path

import xxhash

from core.media.source import opened

_CHUNK = 4 << 20


def file_digest(path: Path, pulse: Callable[[], None] = lambda: None) -> bytes:
    """`pulse` is called after each full chunk, so that a slow disk can be told from one that hangs."""
    digest = xxhash.xxh3_128()
    with opened(path) as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
            if len(chunk) == _CHUNK:
                pulse()
    return digest.digest()
