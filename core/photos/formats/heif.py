"""HEIC, HEIF and HIF: the primary picture, never a depth or gain map. libheif turns it upright."""

import math
from typing import Any, BinaryIO

import numpy as np
from pillow_heif import HeifFile, HeifImage, HeifImageFile

from core.photos import limits
from core.photos.colour import Profile
from core.photos.colour_space import ColourSpace
from core.photos.formats.header import Blocks, Header
from core.photos.raster import Raster
from core.photos.tags.exif import Exif


def header(file: BinaryIO) -> Header:
    held = limits.check_file(file, limits.MAX_HELD_FILE_BYTES)
    info = (primary := primary_image(file)).info
    width, height = size = primary.size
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
                return Raster(image, profile(info))
        pixels = np.asarray(primary_image(file))
        return Raster(pixels.reshape(*pixels.shape[:2], -1), profile(info))

    return Header("heic", size, limits.memory_needed(size, bytes_per_pixel, held), load)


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
