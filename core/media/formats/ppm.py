"""Netpbm's PPM, PGM and PBM, in binary or as text. They hold no metadata."""

import re
from io import BytesIO
from typing import BinaryIO

import numpy as np
from PIL import Image
from PIL.PpmImagePlugin import PpmImageFile

from core.media import limits
from core.media.formats.header import Blocks, Header, plain_header
from core.media.raster import Raster
from core.media.source import read_at

_MAX_HEADER_BYTES = 65_536
_MAX_TEXT_PIXELS = 25 * limits.MEGA
_COMMENT = re.compile(rb"#[^\r\n]*")


def header(file: BinaryIO) -> Header:
    """NumPy reads text and samples of other than 8 bits, for which Pillow would use a slow Python loop."""
    unread = PpmImageFile(BytesIO(read_at(file, 0, _MAX_HEADER_BYTES)))
    [(decoder, _, offset, arguments)] = unread.tile
    if decoder == "raw":
        return plain_header("ppm", PpmImageFile, file)
    is_text = decoder == "ppm_plain"
    if is_text:
        held = 2 * limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
        memory = limits.memory_needed(unread.size, 18, held, _MAX_TEXT_PIXELS)
    else:
        memory = limits.memory_needed(unread.size, 12)
    shape = unread.height, unread.width, Image.getmodebands(unread.mode)
    count = int(np.prod(shape))
    white = int(arguments[-1] or 1) if isinstance(arguments, tuple) else 1

    def samples() -> np.ndarray:
        if not is_text:
            kind = np.dtype(">u2" if white > 255 else "u1")
            return np.frombuffer(read_at(file, offset, count * kind.itemsize), kind)
        text = _COMMENT.sub(b"", read_at(file, offset))
        if unread.mode == "1":  # Its digits need no spaces between them, and 1 is black.
            return ord("1") - np.frombuffer(text.translate(None, b" \t\r\n\v\f"), np.uint8)
        return np.fromstring(text, np.uint16, sep=" ")

    def load(shrink: float) -> Raster:
        depth = np.iinfo(np.uint16 if white > 255 else np.uint8)
        to_full_range = (np.arange(1 << 16) / white).clip(0, 1) * depth.max
        return Raster(to_full_range.round().astype(depth.dtype)[samples()[:count].reshape(shape)])

    return Header("ppm", unread.size, memory, load)


def blocks(file: BinaryIO) -> Blocks:
    return Blocks()
