"""WebP. Of an animation, the first frame."""

from typing import BinaryIO

from PIL.WebPImagePlugin import WebPImageFile

from core.photos import limits
from core.photos.formats.header import Blocks, Header
from core.photos.orientation import upright_size
from core.photos.raster import Raster
from core.photos.tags.exif import Exif


def header(file: BinaryIO) -> Header:
    held = 2 * limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    image = _open(file)
    size, orientation = image.size, Exif.from_bytes(image.info.get("exif", b"")).orientation

    def load(shrink: float) -> Raster:
        image = _open(file)
        image.load()
        return Raster(image, image.info.get("icc_profile"), orientation)

    return Header("webp", upright_size(size, orientation), limits.memory_needed(size, 16, held), load)


def blocks(file: BinaryIO) -> Blocks:
    limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    info = _open(file).info
    return Blocks(Exif.from_bytes(info.get("exif", b"")), (info.get("xmp", b""),))


def _open(file: BinaryIO) -> WebPImageFile:
    file.seek(0)
    return WebPImageFile(file)
