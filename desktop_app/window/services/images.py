"""Decodes files and thumbnails to QImages.

Call these on a task queue: they block, and import the decoders.
"""

from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from core import Box, Engine, Example, Photo, bounded_side

if TYPE_CHECKING:
    from PIL.Image import Image


class Loaded(NamedTuple):
    image: QImage
    full_size: QSize


def on_disk(photo: Photo) -> bool:
    """Whether its file may be read.

    An offline path may hang or hold another disk's file, and reading an online-only file would download it.
    """
    return not (photo.offline or photo.online_only)


def photo_of(engine: Engine, example: Example) -> Photo | None:
    return engine.photos.find(example.source) if isinstance(example.source, Path) else None


def example_of(engine: Engine, photo: Photo, box: Box | None = None) -> Example:
    """The photo as a search example. Its thumbnail is used if its path now belongs to another photo."""
    if not photo.offline or ((found := engine.photos.find(photo.path)) and found.id == photo.id):
        return Example(photo.path, box)
    scale = thumbnail_image(engine, photo.id).width() / photo.width
    return Example(engine.photos.thumbnail(photo.id) or b"", box and Box(*(round(n * scale) for n in box)))


def thumbnail_image(engine: Engine, photo_id: int) -> QImage:
    """The stored thumbnail, or a null image if it is missing or damaged."""
    from PIL.JpegImagePlugin import JpegImageFile  # Three times as quick as Qt's decoder.

    try:
        return _from_pillow(JpegImageFile(BytesIO(engine.photos.thumbnail(photo_id) or b"")))
    except (OSError, SyntaxError):
        return QImage()


def whole_image(source: Path | bytes, least_side: int) -> Loaded:
    from core import decode

    picture = decode(source, partial(bounded_side, least_side))
    return Loaded(_from_pillow(picture.image), QSize(picture.width, picture.height))


def region_image(source: Path | bytes, box: Box, least_side: int) -> QImage:
    from core import decode_region

    return _from_pillow(decode_region(source, box, bounded_side(least_side, (box.width, box.height))))


def example_image(engine: Engine, example: Example, side: int) -> QImage:
    """A square from the middle of the example, or of its box."""
    photo = photo_of(engine, example)
    if photo:
        image = thumbnail_image(engine, photo.id)
        if example.box:
            image = image.copy(*(max(round(part * image.width() / photo.width), 1) for part in example.box))
    elif example.box:
        image = region_image(example.source, example.box, side)
    else:
        image = whole_image(example.source, side).image
    short = min(image.width(), image.height())
    square = image.copy((image.width() - short) // 2, (image.height() - short) // 2, short, short)
    return resized(square, QSize(side, side))


def resized(image: QImage, size: QSize) -> QImage:
    if image.isNull():
        return image
    return image.scaled(
        size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
    )


def _from_pillow(image: "Image") -> QImage:
    pixels = (image if image.mode == "RGB" else image.convert("RGB")).tobytes("raw", "RGBX")
    borrowed = QImage(pixels, image.width, image.height, QImage.Format.Format_RGBX8888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)
