"""The large preview that many cameras add to a JPEG (CIPA DC-007), and the signs that it is not stale.

The thumbnail in the EXIF is never used: editors copy it along, and nothing tells that they have.
"""

import math
import struct
from io import BytesIO
from typing import BinaryIO

from PIL import Image, ImageChops

from core.photos.formats.jpeg_segments import Segment
from core.photos.limits import MAX_TAG_BYTES
from core.photos.source import read_at
from core.photos.tags.exif import Exif, Tag

_NAME = b"MPF\0"
_PICTURES = 0xB002
_LARGE_THUMBNAILS = range(0x010001, 0x010006)  # Other types are gain maps, depth maps and further shots.
_SHAPE_TOLERANCE = 0.005  # Sony's 1616 × 1080 stands for 3:2.
_CELLS = 32, 4
_LEVELS_APART = 10


def listed_preview(file: BinaryIO, segments: list[Segment], exif: Exif, size: tuple[int, int]) -> bytes:
    """Empty unless the file is as the camera wrote it.

    The list gives the preview's distance, across the picture's data. So once a program has written
    that data anew, the bytes found there are no JPEG.
    """
    taken = exif.camera.data(Tag.TAKEN)
    index = next((s for s in segments if s.marker == 0xE2 and s.data.startswith(_NAME)), None)
    if not (index and taken and exif.main.data(Tag.CHANGED) == taken and exif.size == size):
        return b""
    block = index.data.removeprefix(_NAME)
    entries = Exif(BytesIO(block)).main.data(_PICTURES)
    layout = struct.Struct("<III4x" if block.startswith(b"II") else ">III4x")
    previews = [
        (count, offset)
        for kind, count, offset in layout.iter_unpack(entries[: len(entries) // layout.size * layout.size])
        if kind & 0xFFFFFF in _LARGE_THUMBNAILS and count <= MAX_TAG_BYTES
    ]
    count, offset = max(previews, default=(0, 0))
    data = read_at(file, index.end - len(block) + offset, count)
    return data if data.startswith(b"\xff\xd8") and data.rstrip(b"\0\xff").endswith(b"\xff\xd9") else b""


def same_shape(preview: tuple[int, int], size: tuple[int, int]) -> bool:
    return math.isclose(preview[0] * size[1], preview[1] * size[0], rel_tol=_SHAPE_TOLERANCE)


def same_top(preview: Image.Image, top: Image.Image, share: float) -> bool:
    """`top` is that share of the picture's rows. It shows up bars, another crop, a turn or other colours."""
    ours = top.resize(_CELLS, Image.Resampling.BOX)
    theirs = preview.resize(_CELLS, Image.Resampling.BOX, (0, 0, preview.width, preview.height * share))
    return ours.mode == theirs.mode and max(ImageChops.difference(ours, theirs).tobytes()) <= _LEVELS_APART
