"""AVIF. Of an animation, the first frame. libheif reads the container; only Pillow has the decoder."""

from io import BytesIO
from typing import BinaryIO

from PIL.AvifImagePlugin import AvifImageFile

from core.photos import limits
from core.photos.formats import heif
from core.photos.formats.boxes import boxes
from core.photos.formats.header import Header
from core.photos.raster import Raster
from core.photos.tags.exif import Exif

blocks = heif.blocks


def header(file: BinaryIO) -> Header:
    held = 2 * limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    primary = heif.primary_image(file)
    profile = heif.profile(primary.info)
    bytes_per_pixel = 16 if primary.info["bit_depth"] > 8 else 12

    def load(shrink: float) -> Raster:
        image = AvifImageFile(BytesIO(_without_exif(file)))
        image.load()
        # Pillow passes the container's turn on as EXIF.
        return Raster(image, profile, Exif.from_bytes(image.info.get("exif", b"")).orientation)

    return Header("avif", primary.size, limits.memory_needed(primary.size, bytes_per_pixel, held), load)


def _without_exif(file: BinaryIO) -> bytes:
    """libavif refuses a file whose EXIF is broken, but passes over an item of a type that it doesn't know."""
    data = limits.read_whole(file)
    end = next((content.stop for kind, content in boxes(file) if kind == b"meta"), 0)
    return data[:end].replace(b"\0\0Exif", b"\0\0skip") + data[end:]
