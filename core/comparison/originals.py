"""Reads a photo's own file for a comparison, with what the file says of its quality."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from core.media import limits
from core.media.decode import decode
from core.media.formats import jpeg
from core.media.formats.jpeg_segments import read_segments
from core.media.further_frames import further_pictures, holds_video
from core.media.metadata.exif import Exif
from core.media.online_only import is_online_only
from core.media.orientation import stored_edges, upright_size
from core.media.source import opened
from core.scanning.walk import file_state
from core.storage.photos import Photo

_END = b"\xff\xd9"
_QUANTISATION_TABLES = 0xDB
_COARSE_STEPS = 10  # In zigzag order: the frequencies that outlast a slight blur.
_LOSSLESS = ("png", "bmp", "tiff")
_MOST_PADDING = 256
_UNSURE_ROWS = 20  # A row of blocks, and what its colour bleeds into.


@dataclass(frozen=True)
class Original:
    source: Path | bytes
    image: Image.Image
    format: str
    is_full_size: bool
    step: float | None = None  # A JPEG's mean quantisation step, 0 if lossless, and None if unknown.
    is_damaged: bool = False
    intact: tuple[int, int, int, int] | None = None  # Of a damaged picture, the part before the damage.
    has_video: bool = False

    def further_pictures(self) -> Iterator[Image.Image]:
        with opened(self.source) as file:
            yield from further_pictures(file, self.format)


def is_available(photo: Photo) -> bool:
    """Whether its file is as it was indexed, and can be read without a download."""
    if photo.offline or photo.online_only or is_online_only(photo.path):
        return False
    try:
        status = photo.path.stat()
    except OSError:
        return False
    return file_state(status)[:2] == (photo.size, photo.mtime_ns)


def read_original(source: Path | bytes) -> Original:
    picture = decode(source, by_thumbnail=False)
    image, format = picture.image, picture.format
    is_full_size = format == "raw" or image.size == (picture.width, picture.height)
    if format == "raw":
        return Original(source, image, format, is_full_size)
    with opened(source) as file:
        data = limits.read_whole(file)
        if format != "jpeg":
            return Original(
                source,
                image,
                format,
                is_full_size,
                step=0 if format in _LOSSLESS and _is_lossless(data) else None,
                is_damaged=_lacks_its_end(data, format),
                has_video=format == "heic" and holds_video(data[16:]),
            )
        segments = read_segments(file)
    tables = [segment.data for segment in segments if segment.marker == _QUANTISATION_TABLES]
    step = float(np.mean(list(tables[0][1:][:_COARSE_STEPS]))) if tables and tables[0][:1] == b"\0" else None
    if (end := data.find(_END, segments[-1].end)) >= 0:
        return Original(source, image, format, is_full_size, step, has_video=holds_video(data[end:]))
    intact = _intact(data.rstrip(b"\0"), image.size)
    return Original(source, image, format, is_full_size, step, is_damaged=True, intact=intact)


def _lacks_its_end(data: bytes, format: str) -> bool:
    """Compressed pixels never end in a long run of zeros. Those of a TIFF or a BMP may be black."""
    if format == "png":
        return b"IEND" not in data
    if format == "gif":
        return not data.rstrip(b"\0\r\n").endswith(b";")
    return format not in _LOSSLESS and data.endswith(bytes(_MOST_PADDING))


def _is_lossless(data: bytes) -> bool:
    """A palette loses colours, and a TIFF may hold JPEG data."""
    try:
        image = Image.open(BytesIO(data), formats=[format.upper() for format in _LOSSLESS])
    except OSError:
        return False
    return image.mode != "P" and "jpeg" not in str(image.info.get("compression"))


def _intact(data: bytes, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """The rows before the last row of blocks that the file reaches, in the upright picture."""
    with opened(data) as file:
        orientation = (jpeg.blocks(file).exif or Exif.from_bytes(b"")).orientation
        share = jpeg.share_of_rows(data)
    rows = upright_size(size, orientation)[1]
    stored = 0, 0, 1, 1 if share is None else max(share - _UNSURE_ROWS / rows, 0)
    edges = stored_edges(stored, {6: 8, 8: 6}.get(orientation, orientation))  # The turn is undone.
    left, top, right, bottom = (round(edge * side) for edge, side in zip(edges, size * 2, strict=True))
    return left, top, right, bottom
