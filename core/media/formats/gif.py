"""GIF. Of an animation, the first frame."""

from typing import BinaryIO

from PIL.GifImagePlugin import GifImageFile

from core.media import limits
from core.media.formats.header import Blocks, Header, plain_header
from core.media.source import read_at


def header(file: BinaryIO) -> Header:
    return plain_header("gif", GifImageFile, file)


def blocks(file: BinaryIO) -> Blocks:
    # XMP comes before the first frame, and is not split into GIF's sub-blocks.
    _, _, rest = read_at(file, 0, limits.MEGA).partition(b"\x21\xff\x0bXMP DataXMP")
    return Blocks(xmp=(rest.partition(b"\x01\xff\xfe")[0],))
