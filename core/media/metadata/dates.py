"""Dates in metadata and in file names, as wall-clock time: a zone is dropped, never applied."""

import re
from datetime import datetime, timedelta

_STAMP = re.compile(
    r"\s*(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)(?:[T\s]+(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d))?)?)?)?(?![\d])"
)
_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-_. ]?)(\d\d)\2(\d\d)"
    r"(?:\D{0,5}?(\d\d|\d(?=[.:h]))[-_.:h ]?(\d\d)[-_.:m ]?(\d\d)(?:\d{3})?(?:\s?([AP])M)?)?(?!\d)",
    re.IGNORECASE,
)
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)?(1\d{9})\d{3}")
_RANDOM_NAME = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{16,}", re.IGNORECASE
)
_FIRST_YEAR = 1826  # Of photography.
_EPOCH = datetime(1970, 1, 1)


def parse_date(text: str) -> datetime | None:
    """EXIF, IPTC and XMP spellings. A year or a month alone means its first day."""
    match = _STAMP.match(text)
    if not match:
        return None
    year, month, day, *time = match.groups()
    return _date(int(year), int(month or 1), int(day or 1), *(int(part or 0) for part in time))


def date_in_name(stem: str) -> datetime | None:
    if match := _MILLISECONDS.fullmatch(stem):
        return from_timestamp(int(match[1]))
    for match in _IN_NAME.finditer(_RANDOM_NAME.sub("", stem)):
        year, _, month, day, hour, minute, second, half = match.groups()
        hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour or 0)
        date = _date(int(year), int(month), int(day), hours, int(minute or 0), int(second or 0))
        if date and date.year <= datetime.now().year + 1:
            return date
    return None


def from_timestamp(seconds: float) -> datetime | None:
    """In UTC, since the camera's zone is not known and this machine's has nothing to do with it."""
    try:
        return _EPOCH + timedelta(seconds=int(seconds))
    except (OverflowError, ValueError):
        return None


def modification_time(seconds: float) -> datetime:
    """As the file manager shows it."""
    try:
        return datetime.fromtimestamp(int(seconds))
    except (OSError, OverflowError, ValueError):
        return _EPOCH


def _date(year: int, month: int, day: int, hour: int, minute: int, second: int) -> datetime | None:
    try:
        date = datetime(year, month, day)
    except ValueError:
        return None
    if not _FIRST_YEAR <= year < 2200:
        return None
    if hour > 24 or minute > 59 or second > 60:
        return date
    return date.replace(hour=hour % 24, minute=minute, second=min(second, 59))  # Some phones write 24:15.
