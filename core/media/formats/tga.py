"""TGA. It has no signature, so a file is recognised by its name."""

from typing import BinaryIO

from PIL.TgaImagePlugin import TgaImageFile

from core.media.formats.header import Blocks, Header, plain_header


class _Image(TgaImageFile):
    def load_end(self) -> None:
        """Many programs leave an unused alpha channel at zero, which would hide the whole picture."""
        super().load_end()
        if self.mode == "RGBA" and not self.im.getband(3).getbbox():
            self.im.fillband(3, 255)


def header(file: BinaryIO) -> Header:
    return plain_header("tga", _Image, file, bytes_per_pixel=8)  # One that is stored mirrored is copied.


def blocks(file: BinaryIO) -> Blocks:
    return Blocks()
