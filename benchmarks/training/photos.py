"""Gathers the training photos: Flickr8k, and pictures from Debian's packages for variety and sharpness."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

_FLICKR_PHOTOS = 1500
_CROPS_A_WALLPAPER = 4
_LONG_SIDE = 1024


def _crop(image: Image.Image, random: np.random.Generator) -> Image.Image:
    share = random.uniform(0.25, 0.8)
    width, height = image.height * share * 4 / 3, image.height * share
    x, y = random.uniform(0, max(image.width - width, 0)), random.uniform(0, image.height - height)
    return image.crop((x, y, min(x + width, image.width), y + height))


def _wallpapers(share: Path, random: np.random.Generator) -> Iterator[Image.Image]:
    for path in sorted(
        [*share.glob("backgrounds/**/*.jpg"), *share.glob("wallpapers/*/*/images/2560x1600.jpg")]
    ):
        image = Image.open(path).convert("RGB")
        image.thumbnail((2560, 2560))
        yield image
        yield from (_crop(image, random) for _ in range(_CROPS_A_WALLPAPER - 1))


def _gcompris(share: Path) -> Iterator[Image.Image]:
    """Extracts GCompris's WebP pictures, which its Qt resource files store without further compression."""
    for path in sorted(share.glob("gcompris-qt/rcc/*.rcc")):
        data = path.read_bytes()
        for header in re.finditer(rb"RIFF(....)WEBP", data, re.DOTALL):
            end = header.start() + 8 + int.from_bytes(header[1], "little")
            image = Image.open(io.BytesIO(data[header.start() : end]))
            if image.mode == "RGB":
                yield image


def _stamps(share: Path, grounds: list[Image.Image], random: np.random.Generator) -> Iterator[Image.Image]:
    """Cut-out photos of things, each pasted on a wallpaper."""
    for path in sorted(share.glob("tuxpaint/stamps/**/*.png")):
        if path.stat().st_size > 25_000:
            stamp = Image.open(path).convert("RGBA")
            stamp.thumbnail((440, 340))
            ground = grounds[random.integers(len(grounds))].resize((512, 384))
            ground.paste(
                stamp,
                (int(random.integers(513 - stamp.width)), int(random.integers(385 - stamp.height))),
                stamp,
            )
            yield ground


def gather(data: Path, packages: Path, target: Path, seed: int) -> list[Path]:
    """`packages` is where the packages in docs/development.md were unpacked. The order is shuffled."""
    random = np.random.default_rng(seed)
    target.mkdir(parents=True)
    share = packages / "usr/share"
    wallpapers = list(_wallpapers(share, random))
    samples = [Image.open(path) for path in sorted(share.glob("doc/opencv-doc/examples/**/*.jpg"))]
    for number, image in enumerate(
        [*wallpapers, *samples, *_gcompris(share), *_stamps(share, wallpapers, random)]
    ):
        if min(image.size) >= 160:
            image.thumbnail((_LONG_SIDE, _LONG_SIDE))
            image.convert("RGB").save(target / f"{number:04}.jpg", quality=90)
    paths = sorted(target.iterdir()) + sorted((data / "train").iterdir())[:_FLICKR_PHOTOS]
    return [paths[index] for index in np.random.default_rng(seed).permutation(len(paths))]
