"""QOI, which holds no metadata."""

from typing import BinaryIO

from PIL.QoiImagePlugin import QoiImageFile

from core.media import limits
from core.media.formats.header import Blocks, Header, plain_header

# Pillow's decoder is a Python loop, so time sets the limit. A 4K screenshot or a phone's photo fits.
_MAX_PIXELS = 13 * limits.MEGA


def header(file: BinaryIO) -> Header:
    return plain_header("qoi", QoiImageFile, file, bytes_per_pixel=8, max_pixels=_MAX_PIXELS)


def blocks(file: BinaryIO) -> Blocks:
    return Blocks()
