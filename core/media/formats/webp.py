"""WebP. Of an animation, the first frame."""

from typing import BinaryIO

import cv2
import numpy as np
from PIL.WebPImagePlugin import WebPImageFile

from core.media import limits
from core.media.errors import DAMAGED, BadContent
from core.media.formats.header import Blocks, Header
from core.media.metadata.exif import Exif
from core.media.orientation import upright_size
from core.media.raster import Raster


def header(file: BinaryIO) -> Header:
    held = 2 * limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    image = _open(file)
    size, orientation = image.size, Exif.from_bytes(image.info.get("exif", b"")).orientation
    profile, is_plain = image.info.get("icc_profile"), image.mode == "RGB" and not image.is_animated

    def load(shrink: float) -> Raster:
        if is_plain:
            return Raster(_plain_pixels(file), profile, orientation)
        image = _open(file)
        image.load()
        return Raster(image, profile, orientation)

    memory = limits.memory_needed(size, 8 if is_plain else 16, held)
    return Header("webp", upright_size(size, orientation), memory, load)


def blocks(file: BinaryIO) -> Blocks:
    limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    info = _open(file).info
    return Blocks(Exif.from_bytes(info.get("exif", b"")), (info.get("xmp", b""),))


def _plain_pixels(file: BinaryIO) -> np.ndarray:
    """Decodes with OpenCV, because Pillow treats every WebP as an animation and holds four copies."""
    data = np.frombuffer(limits.read_whole(file), np.uint8)
    pixels = cv2.imdecode(data, cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None:
        raise BadContent(DAMAGED)
    return pixels


def _open(file: BinaryIO) -> WebPImageFile:
    file.seek(0)
    return WebPImageFile(file)
