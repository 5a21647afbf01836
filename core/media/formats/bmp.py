"""BMP, which holds no metadata."""

from typing import BinaryIO

from PIL.BmpImagePlugin import BmpImageFile

from core.media.formats.header import Blocks, Header, plain_header


def header(file: BinaryIO) -> Header:
    return plain_header("bmp", BmpImageFile, file)


def blocks(file: BinaryIO) -> Blocks:
    return Blocks()
