"""Chooses a photo's date among those that its files, its name and its folder give."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from core.media.metadata.dates import CLOCK_SLACK, UTC, ZONES_APART, Date, differ_by_a_zone
from core.media.metadata.dates_in_paths import date_in_folders, date_in_name
from core.media.metadata.tags import Tags

_FURTHEST_ZONE = timedelta(hours=14) + CLOCK_SLACK  # From UTC.
_UNSET_BEFORE = datetime(1980, 1, 3)  # Disks and archives give 1970 or 1980 for a file without a time.


def capture_time(
    path: Path,
    modified: datetime,
    embedded: Sequence[Tags],
    sidecars: Sequence[Tags],
    takeout: Sequence[Tags],
) -> tuple[Date, str]:
    """The date and its source. docs/formats.md lists the sources."""
    own = most_exact(tags.taken for tags in embedded)
    created = most_exact(tags.created for tags in (*embedded, *sidecars))
    by_sidecar = most_exact(tags.taken for tags in sidecars)
    by_takeout = most_exact(tags.taken for tags in takeout)
    if by_sidecar and (not own or _corrects(by_sidecar, own)):
        return by_sidecar, "sidecar"
    if clock := own or created:
        if by_takeout and _corrects(by_takeout, clock):
            return Date(by_takeout.start + (clock.zone or UTC)), "takeout"
        return clock, "camera" if own else "created"

    named = date_in_name(path.stem, modified)
    # Takeout and GPS give UTC, so a name with the local time of the same day is better.
    if by_takeout and not (named and named.precision == "second" and _are_close(named, by_takeout)):
        return by_takeout, "takeout"
    by_gps = most_exact(tags.gps_time for tags in embedded)
    if by_gps and not (named and (named.precision == "second" or not _are_close(named, by_gps))):
        return by_gps, "gps"
    if named:
        return named, "name"
    # Prefer a modification time in the album's year (more exact) or before it (the year is wrong).
    album = date_in_folders(path)
    if album and (modified < _UNSET_BEFORE or (album.start < modified and not album.includes(modified))):
        return album, "folder"
    return Date(modified), "modified"


def most_exact(dates: Iterable[Date | None]) -> Date | None:
    """The first date, or a later one that says the same more exactly."""
    best = None
    for date in filter(None, dates):
        if not best or (best.includes(date.start) and date.start > best.start):
            best = date
    return best


def _corrects(stated: Date, clock: Date) -> bool:
    """False where it repeats the camera's time: less exactly, or as the same instant in another zone."""
    if stated.includes(clock.start) or stated.start == clock.start.replace(second=0):
        return False
    if stated.zone is None:
        return True
    if clock.precision != "second":
        return not _are_close(stated, clock)
    instant = stated.start - stated.zone
    if clock.zone is not None:
        return abs(clock.start - clock.zone - instant) > CLOCK_SLACK
    return not (differ_by_a_zone(clock.start, instant) and abs(clock.start - instant) <= _FURTHEST_ZONE)


def _are_close(first: Date, second: Date) -> bool:
    return first.includes(second.start) or abs(first.start - second.start) <= ZONES_APART
