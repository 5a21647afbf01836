"""Everything that a photo's files say of it, without decoding a pixel."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from core.photos import limits
from core.photos.errors import UnreadablePhoto
from core.photos.formats.identify import reader_for
from core.photos.names import Role, role_of
from core.photos.source import opened
from core.photos.tags.dates import date_in_name, modification_time
from core.photos.tags.exif_tags import read_exif
from core.photos.tags.iptc import read_iptc
from core.photos.tags.tags import Tags
from core.photos.tags.takeout import read_takeout
from core.photos.tags.wording import clean, first_worded
from core.photos.tags.xmp import read_xmp

MAX_KEYWORDS = 1_000

_EDITORS = re.compile(
    r"photoshop|lightroom|camera raw|gimp|picasa|darktable|rawtherapee|capture one|affinity|pixelmator|snapseed"
    r"|luminar|dxo|paint|acd|irfan|imagemagick|vsco|instagram|aperture|photoscape|windows photo|^photos\b",
    re.IGNORECASE,
)
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Metadata:
    taken: datetime  # Wall clock, without a zone.
    camera: str = ""
    from_camera: bool = False  # The file has a camera's EXIF, and names no editor.
    title: str = ""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    rating: int | None = None  # 0 to 5, or -1 for rejected.
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True)
class _Embedded:
    exif: Tags = Tags()
    others: tuple[Tags, ...] = ()  # XMP, then IPTC.


def read_metadata(path: Path, companions: Sequence[Path] = ()) -> Metadata:
    """Metadata that is broken is left out. Raises UnreadablePhoto only if the photo can't be opened."""
    with opened(path):
        modified = path.stat().st_mtime
    files = [_embedded(path)]
    sidecars, takeout = [], []
    # a.jpg.xmp is about this file alone, so it goes before a.xmp.
    for companion in sorted(companions, key=lambda other: -len(other.name)):
        role = role_of(companion.name)
        if role is Role.RAW:
            files.append(_embedded(companion))
        elif role is Role.TAKEOUT:
            takeout.append(read_takeout(_sidecar(companion)))
        elif companion.suffix.lower() == ".xmp":
            sidecars.append(read_xmp(_sidecar(companion)))

    # What the user wrote last is in a sidecar; what the camera knew is in its EXIF.
    written = [*sidecars, *takeout, *(tags for file in files for tags in (*file.others, file.exif))]
    recorded = [*(file.exif for file in files), *written]
    camera = next((tags for tags in recorded if tags.make or tags.model), Tags())
    latitude, longitude = _first(tags.position for tags in written) or (None, None)
    own = files[0]
    return Metadata(
        taken=_first(tags.taken for tags in (*sidecars, *recorded))
        or _first(tags.created for tags in recorded)
        or date_in_name(path.stem)
        or modification_time(modified),
        camera=_camera_name(clean(camera.make), clean(camera.model)),
        from_camera=bool(own.exif.model and own.exif.taken)
        and not any(_EDITORS.search(tags.software) for tags in (own.exif, *own.others)),
        title=first_worded((tags.title for tags in written), camera.make, camera.model),
        caption=first_worded((tags.caption for tags in written), camera.make, camera.model),
        keywords=_distinct(keyword for tags in written for keyword in tags.keywords),
        # Many programs write 0 for "not rated", which must not hide another file's stars.
        rating=_first(tags.rating or None for tags in written) or _first(tags.rating for tags in written),
        latitude=latitude,
        longitude=longitude,
    )


def _embedded(path: Path) -> _Embedded:
    try:
        with opened(path) as file:
            blocks = reader_for(file).blocks(file)
            exif = read_exif(blocks.exif) if blocks.exif else Tags()
    except UnreadablePhoto:
        return _Embedded()
    xmp = [read_xmp(packet) for packet in blocks.xmp if packet]
    return _Embedded(exif, (*xmp, read_iptc(blocks.iptc)) if blocks.iptc else tuple(xmp))


def _sidecar(path: Path) -> bytes:
    try:
        with opened(path) as file:
            return file.read(limits.MAX_TAG_BYTES)
    except UnreadablePhoto:
        return b""


def _first(values: Iterable[_Value | None]) -> _Value | None:
    return next((value for value in values if value is not None), None)


def _distinct(keywords: Iterable[str]) -> tuple[str, ...]:
    by_spelling: dict[str, str] = {}
    for keyword in filter(None, map(clean, keywords)):
        by_spelling.setdefault(keyword.casefold(), keyword)
    return tuple(by_spelling.values())[:MAX_KEYWORDS]


def _camera_name(make: str, model: str) -> str:
    """The maker once, and without "CORPORATION" and the like."""
    brand = "KODAK" if "kodak" in make.lower() else make.partition(" ")[0].rstrip(",.")
    return " ".join((model if brand.lower() in model.lower() else f"{brand} {model}").split())
