"""Everything that a photo's files say of it, without decoding a pixel."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from core.media import limits
from core.media.errors import UnreadablePhoto, is_passing
from core.media.formats.identify import reader_for
from core.media.formats.quicktime import read_video
from core.media.metadata.boilerplate import clean, first_worded
from core.media.metadata.dates import date_in_name, modification_time
from core.media.metadata.exif_tags import read_exif
from core.media.metadata.iptc import garbled_forms, read_iptc
from core.media.metadata.tags import FaceRegion, Tags
from core.media.metadata.takeout import read_takeout
from core.media.metadata.xmp import read_xmp
from core.media.names import Role, role_of
from core.media.source import opened

MAX_KEYWORDS = 1_000

_EDITORS = re.compile(
    r"photoshop|lightroom|camera raw|gimp|picasa|darktable|rawtherapee|capture one|affinity|pixelmator"
    r"|snapseed|luminar|dxo|paint|acd|irfan|imagemagick|vsco|instagram|aperture|windows photo|^photos\b",
    re.IGNORECASE,
)
_COMPANY_WORDS = re.compile(
    r"\b(corp(oration)?|co|ltd|inc|ag|company|imaging|optical|camera|computer|electric|eastman)\b[.,]*",
    re.IGNORECASE,
)
ZONES_APART = timedelta(hours=26)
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
    taken_precision: str = "second"  # Or "day", "month" or "year". `taken` is the start of that period.
    taken_source: str = "camera"  # Where the date comes from, in one word.
    people: tuple[str, ...] = ()  # They are among the keywords too.
    face_regions: tuple[FaceRegion, ...] = ()
    favourite: bool = False
    notes: tuple[str, ...] = ()  # Further texts to search: headlines, subjects and comments.
    place: str = ""  # For display, town first.
    place_keys: tuple[str, ...] = ()  # Every place that the photo is in, from town to country.
    companion_problem: str | None = None  # Why one of the photo's other files is left out for now.


class _Embedded(NamedTuple):
    exif: Tags = Tags()
    others: tuple[Tags, ...] = ()  # XMP, then IPTC.


def read_metadata(path: Path, companions: Sequence[Path] = ()) -> Metadata:
    """Metadata that is broken is left out. Raises UnreadablePhoto only if the disk won't give the photo."""
    with opened(path) as photo:
        modified = path.stat().st_mtime
        files = [_embedded(photo)]
    sidecars, takeout, problem = [], [], None
    # a.jpg.xmp is about this file alone, so it goes before a.xmp.
    for companion in sorted(companions, key=lambda other: -len(other.name)):
        role = role_of(companion.name)
        if role is Role.VIDEO or companion.suffix.lower() == ".aae":
            continue
        try:
            with opened(companion) as file:
                if role is Role.RAW:
                    files.append(_embedded(file))
                elif role is Role.TAKEOUT:
                    takeout.append(read_takeout(file.read(limits.MAX_TAG_BYTES)))
                else:
                    sidecars.append(read_xmp(file.read(limits.MAX_TAG_BYTES)))
        except UnreadablePhoto as error:
            if error.passing:
                problem = companion_problem(companion, error)

    # What the user wrote last is in a sidecar; what the camera knew is in its EXIF.
    in_files = [tags for one in files for tags in (*one.others, one.exif)]
    written = [*sidecars, *takeout, *in_files]
    embedded = [*(one.exif for one in files), *(tags for one in files for tags in one.others)]
    camera = next((tags for tags in (*embedded, *sidecars) if tags.make or tags.model), Tags())
    latitude, longitude = _first(tags.position for tags in written) or (None, None)
    own = files[0]
    return Metadata(
        taken=_taken(path, embedded, sidecars, takeout) or modification_time(modified),
        camera=_camera_name(clean(camera.make), clean(camera.model)),
        from_camera=bool(own.exif.model and own.exif.taken)
        and not any(_EDITORS.search(tags.software) for tags in (own.exif, *own.others)),
        title=first_worded((tags.title for tags in written), camera.make, camera.model),
        caption=first_worded((tags.caption for tags in written), camera.make, camera.model),
        keywords=_distinct(keyword for tags in written for keyword in tags.keywords),
        rating=_first((_rating(sidecars), _rating(in_files))),
        latitude=latitude,
        longitude=longitude,
        companion_problem=problem,
    )


def own_tags(path: Path) -> Tags:
    """The time, camera, content identifier and duration that this one file states."""
    role = role_of(path.name)
    with opened(path) as file:
        if role is Role.VIDEO:
            return read_video(file)
        if role in (Role.SIDECAR, Role.TAKEOUT):
            return read_xmp(file.read(limits.MAX_TAG_BYTES))
        exif, others = _embedded(file)
    camera = next((tags for tags in (exif, *others) if tags.make or tags.model), exif)
    return replace(exif, taken=_most_exact([exif, *others]), make=camera.make, model=camera.model)


def companion_problem(companion: Path, error: UnreadablePhoto) -> str:
    return f"its {companion.suffix} file can't be read: {error.reason}"


def brand_words(make: str) -> list[str]:
    return _COMPANY_WORDS.sub("", make).lower().split()


def _embedded(file: BinaryIO) -> _Embedded:
    try:
        blocks = reader_for(file).blocks(file)
        exif = read_exif(blocks.exif) if blocks.exif else Tags()
    except Exception as error:
        if is_passing(error):
            raise
        return _Embedded()
    xmp = [read_xmp(packet) for packet in blocks.xmp if packet]
    if not blocks.iptc:
        return _Embedded(exif, (*xmp, *blocks.early))
    iptc = read_iptc(blocks.iptc)
    garbled = {form for tags in xmp for keyword in tags.keywords for form in garbled_forms(keyword)}
    iptc = replace(iptc, keywords=tuple(keyword for keyword in iptc.keywords if keyword not in garbled))
    return _Embedded(exif, (*xmp, iptc, *blocks.early))


def _taken(path: Path, embedded: list[Tags], sidecars: list[Tags], takeout: list[Tags]) -> datetime | None:
    if taken := _corrected(_most_exact(embedded), _most_exact(sidecars)):
        return taken
    if created := _first(tags.created for tags in (*embedded, *sidecars)):
        return created
    named, stated = date_in_name(path.stem), _first(tags.taken for tags in takeout)
    return _corrected(named, stated) if named and named.time() != time() else stated or named


def _most_exact(sources: list[Tags]) -> datetime | None:
    """The first date, with its time of day from a later source if it has none."""
    dates = [tags.taken for tags in sources if tags.taken]
    return _first(
        [*(date for date in dates if date.date() == dates[0].date() and date.time() != time()), *dates]
    )


def _corrected(clock: datetime | None, stated: datetime | None) -> datetime | None:
    """A time no further from the camera's than zones are apart is the same moment, not a correction."""
    if clock and stated:
        return clock if abs(clock - stated) <= ZONES_APART else stated
    return clock or stated


def _rating(sources: list[Tags]) -> int | None:
    """Cameras write 0 for "not rated", which must not hide the stars in a photo's other file."""
    return _first(tags.rating or None for tags in sources) or _first(tags.rating for tags in sources)


def _first(values: Iterable[_Value | None]) -> _Value | None:
    return next((value for value in values if value is not None), None)


def _distinct(keywords: Iterable[str]) -> tuple[str, ...]:
    by_spelling: dict[str, str] = {}
    for keyword in filter(None, map(clean, keywords)):
        by_spelling.setdefault(keyword.casefold(), keyword)
    return tuple(by_spelling.values())[:MAX_KEYWORDS]


def _camera_name(make: str, model: str) -> str:
    """The maker once, and without "CORPORATION" and the like."""
    if any(word in model.lower() for word in brand_words(make)):
        make = ""
    return " ".join(f"{_COMPANY_WORDS.sub('', make)} {model}".split())
