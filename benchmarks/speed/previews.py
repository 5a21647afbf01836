"""Photos that hold a preview, and what reading them through it does to their codes."""

import struct
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image

from benchmarks.report import Figure
from core.encoding.patches import PatchEncoder
from core.encoding.quick import QUICK_SIDE
from core.features.network import ImageTower
from core.photos.decode import decode

_PREVIEW_SIDE = 1616  # As Sony's cameras write it.


def heics_with_thumbnails(data: Path) -> list[Path]:
    paths = sorted((data / "formats" / "heic").iterdir())
    return [path for path in paths if pillow_heif.open_heif(path).info["thumbnails"]]


def with_preview(jpeg: bytes, preview: bytes, kind: int = 0x010002) -> bytes:
    """Appends the preview, and lists both pictures in a first segment (CIPA DC-007)."""
    directory = b"II*\0" + struct.pack("<IHHHIII", 8, 1, 0xB002, 7, 32, 26, 0)
    segment = b"\xff\xe2" + (6 + len(directory) + 32).to_bytes(2) + b"MPF\0" + directory
    length = len(jpeg) + len(segment) + 32
    pictures = struct.pack("<III4xIII4x", 0x030000, length, 0, kind, len(preview), length - 10)
    return jpeg[:2] + segment + pictures + jpeg[2:] + preview


def _given_a_preview(path: Path) -> bytes:
    preview = BytesIO()
    with Image.open(path) as image:
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        image.save(preview, "JPEG", quality=80, subsampling="4:2:2")
    return with_preview(path.read_bytes(), preview.getvalue())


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
    return image.resize((QUICK_SIDE, QUICK_SIDE), Image.Resampling.BILINEAR)


def run(data: Path, tower: ImageTower) -> Iterator[Figure]:
    """No camera JPEG here has a large preview, so they are given one. Their usual decode is the control."""
    control, previewed = [], []
    for path in sorted((data / "camera").iterdir()):
        usual, other = (decode(source, QUICK_SIDE).image for source in (path, _given_a_preview(path)))
        if other != usual:  # Otherwise the file bears an editor's marks, and its preview was passed over.
            whole = _whole(path)
            control.append((usual, whole))
            previewed.append((other, whole))
    yield from _agreement("JPEGs decoded at a reduced scale", tower, control)
    yield from _agreement("JPEGs read through an added preview", tower, previewed)
    heics = [(decode(path, QUICK_SIDE).image, _whole(path)) for path in heics_with_thumbnails(data)]
    yield from _agreement("HEICs read through their thumbnail", tower, heics)
