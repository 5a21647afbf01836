"""The capture time in the two layouts that cameras used before EXIF."""

import re
from typing import BinaryIO, Literal

from core.media.metadata.dates import from_timestamp
from core.media.metadata.tags import Tags
from core.media.source import length, read_at

_PICTURE_INFO_TIME = re.compile(rb"\bTimeDate=(\d{9,10})\b")
_IMAGE_PROPERTIES, _CAPTURE_TIME = 0x300A, 0x180E


def read_picture_info(segment: bytes) -> Tags:
    """Olympus, Agfa and Polaroid. Both layouts count seconds on the camera's clock, in no zone."""
    match = _PICTURE_INFO_TIME.search(segment)
    return Tags(taken=from_timestamp(int(match[1])) if match else None)


def read_ciff(file: BinaryIO) -> Tags:
    """Canon's CRW files, and the JPEG files of its first cameras."""
    order: Literal["little", "big"] = "little" if read_at(file, 0, 2) == b"II" else "big"

    def number(offset: int, size: int) -> int:
        return int.from_bytes(read_at(file, offset, size), order)

    def find(heap: range, wanted: int) -> range:
        """A heap ends with the place of its table, whose rows are a tag, a length and an offset."""
        if len(heap) >= 4:
            table = heap.start + number(heap.stop - 4, 4)
            for row in range(table + 2, heap.stop, 10)[: min(number(table, 2), 100)]:
                if number(row, 2) == wanted:
                    return heap[number(row + 6, 4) :][: number(row + 2, 4)]
        return range(0)

    top = range(number(2, 4), length(file))
    time = find(top, _CAPTURE_TIME) or find(find(top, _IMAGE_PROPERTIES), _CAPTURE_TIME)
    seconds = number(time.start, 4) if time else 0
    return Tags(taken=from_timestamp(seconds) if seconds else None)
