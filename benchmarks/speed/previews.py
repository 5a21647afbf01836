"""What reading a photo at a reduced scale, or through its thumbnail, does to its codes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image

from benchmarks.report import Figure
from core.analysers.embedding.patches import PatchEncoder
from core.media.decode import decode
from core.models.siglip.encoders import SIDE, ImageTower


def heics_with_thumbnails(data: Path) -> list[Path]:
    paths = sorted((data / "formats" / "heic").iterdir())
    return [path for path in paths if pillow_heif.open_heif(path).info["thumbnails"]]


def _agreement(
    name: str, tower: ImageTower, pairs: Sequence[tuple[Image.Image, Image.Image]]
) -> Iterator[Figure]:
    patches, embeddings, tokens = PatchEncoder.shipped(), [], []
    for pair in pairs:
        ours, whole = map(tower.tokens, pair)
        embeddings.append(tower.embed(ours) @ tower.embed(whole))
        tokens.append((patches.vectors(ours) * patches.vectors(whole)).sum(axis=1).mean())
    yield Figure(f"{len(pairs)} {name}: cosine to a whole decode's embedding", float(np.mean(embeddings)))
    yield Figure("… the least", float(min(embeddings)))
    yield Figure("… and to its patch vectors", float(np.mean(tokens)))


def _whole(path: Path) -> Image.Image:
    image = decode(path).image
    return image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)


def run(data: Path, tower: ImageTower) -> Iterator[Figure]:
    for name, paths in (
        ("JPEGs decoded at a reduced scale", sorted((data / "camera").iterdir())),
        ("HEICs read through their thumbnail", heics_with_thumbnails(data)),
    ):
        yield from _agreement(name, tower, [(decode(path, SIDE).image, _whole(path)) for path in paths])
