"""The boxes that HEIC, AVIF, JPEG XL and Canon's CR3 are made of."""

from collections.abc import Iterator
from typing import BinaryIO

from core.media.source import length, read_at

_MAX_BOXES = 10_000


def boxes(file: BinaryIO, within: range | None = None) -> Iterator[tuple[bytes, range]]:
    """Each box's type, and where its content lies."""
    position, end = (0, length(file)) if within is None else (within.start, within.stop)
    for _ in range(_MAX_BOXES):
        if position + 8 > end:
            return
        start = read_at(file, position, 16)
        size, content = int.from_bytes(start[:4]) or end - position, position + 8
        if size == 1:
            size, content = int.from_bytes(start[8:]), position + 16
        position = min(max(position + size, content), end)
        yield start[4:8], range(content, position)
