"""Converts any 8-bit picture to opaque sRGB."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

from core.media.colour_space import ColourSpace, table_to_srgb

Profile = bytes | ColourSpace | None  # The bytes are an ICC profile.

GROUND = (208, 208, 208)  # The background for transparent pictures. Black and white both show on it.

_SAME_COLOUR = 2  # A profile that moves no channel by more than this, out of 255, is skipped.


def to_srgb(image: Image.Image, profile: Profile) -> Image.Image:
    if image.mode in ("RGBA", "LA"):
        ground = Image.new("RGB", image.size, GROUND)
        ground.paste(to_srgb(image.convert(image.mode[:-1]), profile), mask=image.getchannel("A"))
        return ground
    if image.mode == "LAB":
        return image.convert("RGB")
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if isinstance(profile, ColourSpace) and (table := table_to_srgb(profile)):
        return image.filter(table)
    return image


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is broken, is meant for another kind of picture, or changes nothing."""
    try:
        transform = ImageCms.ImageCmsTransform(
            ImageCms.ImageCmsProfile(BytesIO(profile)),
            ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # Threads share the transform.
        )
    except (OSError, ValueError):
        return None
    if mode == "RGB":
        probe = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
        converted = np.asarray(transform.apply(Image.fromarray(probe)), dtype=int)
        if np.abs(converted - probe).max() <= _SAME_COLOUR:
            return None
    return transform
