"""AVIF, or the first frame of an animation. Pillow decodes it, and libheif reads its colour space."""

from io import BytesIO
from typing import BinaryIO

from PIL import AvifImagePlugin
from PIL.AvifImagePlugin import AvifImageFile

from core.media import limits
from core.media.formats import heif
from core.media.formats.boxes import boxes
from core.media.formats.header import Header
from core.media.metadata.exif import Exif
from core.media.orientation import upright_size
from core.media.raster import Raster

blocks = heif.blocks

if limits.keeps_to_one_core():
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1


def header(file: BinaryIO) -> Header:
    held = 3 * limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    unread = _open(file)
    # Pillow reports the container's rotation as an EXIF orientation.
    size, orientation = unread.size, Exif.from_bytes(unread.info.get("exif", b"")).orientation
    info = heif.primary_image(file).info
    bytes_per_pixel = 20 if info["bit_depth"] > 8 or unread.mode == "RGBA" else 12

    def load(shrink: float) -> Raster:
        image = _open(file)
        image.load()
        return Raster(image, heif.profile(info), orientation)

    memory = limits.memory_needed(size, bytes_per_pixel, held)
    return Header("avif", upright_size(size, orientation), memory, load)


def _open(file: BinaryIO) -> AvifImageFile:
    """Opens the file with its EXIF item renamed, because libavif refuses a file whose EXIF is broken."""
    data = limits.read_whole(file)
    end = next((content.stop for kind, content in boxes(file) if kind == b"meta"), 0)
    return AvifImageFile(BytesIO(data[:end].replace(b"\0\0Exif", b"\0\0skip") + data[end:]))
