"""HEIC, HEIF and HIF: the primary picture, never a depth or gain map."""

import math
from typing import Any, BinaryIO

import numpy as np
from pillow_heif import HeifFile, HeifImage, HeifImageFile

from core.photos import limits
from core.photos.colour import Profile
from core.photos.colour_space import ColourSpace
from core.photos.formats.boxes import boxes
from core.photos.formats.header import Blocks, Header
from core.photos.orientation import upright_size
from core.photos.raster import Raster
from core.photos.tags.exif import Exif


def header(file: BinaryIO) -> Header:
    held = limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    info = (primary := primary_image(file)).info
    width, height = size = primary.size
    orientation = _turn_left_to_do(file, primary)
    # libheif converts by more steps for all but a phone's usual kind.
    is_deep, is_full = info["bit_depth"] > 8, primary.has_alpha or info.get("chroma") == 444
    bytes_per_pixel = (
        24 if is_deep and is_full else 14 if is_deep or is_full or info.get("chroma") == 422 else 5
    )

    def load(shrink: float) -> Raster:
        if info["thumbnails"] and shrink > 1:
            file.seek(0)
            image = HeifImageFile(file, getattr(file, "name", None))
            # Takes a thumbnail only if it has the picture's shape, crop, turn and colours.
            if image.draft(None, (math.ceil(width / shrink - 1e-6), math.ceil(height / shrink - 1e-6))):
                image.load()
                return Raster(image, profile(info), orientation)
        pixels = np.asarray(primary_image(file))
        return Raster(pixels.reshape(*pixels.shape[:2], -1), profile(info), orientation)

    memory = limits.memory_needed(size, bytes_per_pixel, held)
    return Header("heic", upright_size(size, orientation), memory, load)


def _turn_left_to_do(file: BinaryIO, primary: HeifImage) -> int:
    """libheif makes the container's turn. Some phones give theirs in the EXIF alone.

    A converter may have turned the pixels and kept the EXIF, which then describes a picture of another size.
    """
    exif = Exif.from_bytes(primary.info["exif"] or b"")
    if exif.orientation == 1 or exif.size != primary.size:
        return 1
    inner = list(boxes(file))
    for name, skip in ((b"meta", 4), (b"iprp", 0), (b"ipco", 0)):
        inner = [box for kind, content in inner if kind == name for box in boxes(file, content[skip:])]
    return 1 if any(kind in (b"irot", b"imir") for kind, _ in inner) else exif.orientation


def blocks(file: BinaryIO) -> Blocks:
    info = primary_image(file).info
    return Blocks(Exif.from_bytes(info["exif"] or b""), (info.get("xmp", b""),))


def primary_image(file: BinaryIO) -> HeifImage:
    limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    name = getattr(file, "name", None)
    container = HeifFile(file, lazy_read=bool(name), filename=name)
    return container[container.primary_index]


def profile(info: dict[str, Any]) -> Profile:
    if numbers := info.get("nclx_profile"):
        return ColourSpace(numbers["color_primaries"], numbers["transfer_characteristics"])
    return info.get("icc_profile")
