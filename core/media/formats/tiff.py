"""TIFF. Of several pages, the first."""

from typing import BinaryIO

import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import TiffImageFile

from core.media import limits
from core.media.formats.header import Blocks, Header
from core.media.metadata.exif import Exif, Tag
from core.media.metadata.iptc import from_photoshop
from core.media.orientation import upright_size
from core.media.raster import Raster
from core.media.source import length

_FLOATING_POINT = 3
_UNCOMPRESSED = 1


class _Tiff(TiffImageFile):
    def getexif(self) -> Image.Exif:
        """Pillow reads all of the EXIF while it loads the pixels, and gives up if any is broken."""
        exif = Image.Exif()
        exif[Tag.ORIENTATION] = self.tag_v2.get(Tag.ORIENTATION, 1)
        return exif


def header(file: BinaryIO) -> Header:
    exif = Exif(file)
    tags = exif.main
    if tags.integer(Tag.SAMPLE_FORMAT) == _FLOATING_POINT and tags.integer(Tag.SAMPLES) in (3, 4):
        return _floating_point_header(file, exif)
    size = _open(file).size  # Pillow turns a TIFF upright itself, into a second copy.
    passing = 4.0 if exif.orientation != 1 else 0.0
    held = 0
    if (tags.integer(Tag.COMPRESSION) or _UNCOMPRESSED) != _UNCOMPRESSED:
        # libtiff maps the file, and unpacks a whole strip at a time, which may be the whole picture.
        held = length(file)
        rows = tags.integer(Tag.TILE_ROWS) or tags.integer(Tag.STRIP_ROWS) or max(size)
        sample_bytes = (tags.integer(Tag.SAMPLES) or 1) * (tags.integer(Tag.BITS) or 1) / 8
        passing = max(passing, max(sample_bytes, 4) * min(rows / min(size), 1))

    def load(shrink: float) -> Raster:
        image = _open(file)
        image.load()
        return Raster(image, tags.data(Tag.ICC_PROFILE) or None)

    return Header("tiff", size, limits.memory_needed(size, 4 + passing, held), load)


def blocks(file: BinaryIO) -> Blocks:
    exif = Exif(file)
    iptc = exif.main.data(Tag.IPTC) or from_photoshop(exif.main.data(Tag.PHOTOSHOP))
    return Blocks(exif, (exif.main.data(Tag.XMP),), iptc)


def _open(file: BinaryIO) -> _Tiff:
    file.seek(0)
    return _Tiff(file)


def _floating_point_header(file: BinaryIO, exif: Exif) -> Header:
    """Merged HDR exposures, which Pillow does not read. OpenCV turns them upright itself."""
    size = exif.main.integer(Tag.WIDTH) or 0, exif.main.integer(Tag.HEIGHT) or 0
    memory = limits.memory_needed(size, 32, limits.check_file(file, limits.MAX_HELD_FILE_BYTES))

    def load(shrink: float) -> Raster:
        import cv2

        pixels = cv2.imdecode(np.frombuffer(limits.read_whole(file), np.uint8), cv2.IMREAD_UNCHANGED)
        if pixels is None:
            raise ValueError("floating-point TIFF")
        return Raster(pixels[..., 2::-1])

    return Header("tiff", upright_size(size, exif.orientation), memory, load)
