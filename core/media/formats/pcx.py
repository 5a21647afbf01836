"""PCX, which holds no metadata."""

from typing import BinaryIO

from PIL.PcxImagePlugin import PcxImageFile

from core.media.formats.header import Blocks, Header, plain_header


def header(file: BinaryIO) -> Header:
    return plain_header("pcx", PcxImageFile, file)


def blocks(file: BinaryIO) -> Blocks:
    return Blocks()
