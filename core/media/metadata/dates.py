"""Dates as metadata writes them. They are wall-clock time: a zone is noted, never applied."""

import re
from datetime import datetime, time, timedelta
from email.utils import parsedate_tz
from typing import NamedTuple

FIRST_YEAR = 1826  # The year of the oldest photograph.
ZONES_APART = timedelta(hours=26)
CLOCK_SLACK = timedelta(minutes=1)  # Files of one shot are not stamped in the same second.
UTC = timedelta()
GUESSED_SOURCES = ("folder", "modified")  # Dates from these are shown as guesses.

_ZONE = r"(Z|[-+]\d\d:?\d\d)"
_STAMP = re.compile(
    r"\s*(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)"
    rf"(?:[T\s]+(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d)(?:[.,]\d+)?)?\s?{_ZONE}?)?)?)?(?!\d)"
)
_ZONE_STEP = timedelta(minutes=15)
_EPOCH = datetime(1970, 1, 1)
# What a clock that was never set gives: the zero of QuickTime, and that of Unix in any zone.
_FILLER_DAYS = {(1904, 1, 1), (1969, 12, 31), (1970, 1, 1)}
_FILLER_TIMES = {datetime(2002, 12, 8, 12), datetime(2002, 12, 8)}  # Built into many Android phones.
_FIELDS = {"year": 1, "month": 2, "day": 3, "second": 6}


class Date(NamedTuple):
    start: datetime  # The start of the day, month or year, if the precision is one of those.
    precision: str = "second"  # Or "day", "month" or "year".
    zone: timedelta | None = None  # Ahead of UTC, where it is stated.

    def includes(self, moment: datetime) -> bool:
        count = _FIELDS[self.precision]
        return self.start.timetuple()[:count] == moment.timetuple()[:count]


def parse_date(text: str, zone: str = "") -> Date | None:
    """EXIF, IPTC and XMP spellings. A month or a day that is missing or zero lowers the precision."""
    match = _STAMP.match(text)
    if not match:
        return None
    *numbers, own_zone = match.groups()
    year, month, day, hour, minute, second = (int(number or 0) for number in numbers)
    if month and day:
        return make_date(year, month, day, (hour, minute, second), _parse_zone(own_zone or zone))
    if month > 12 or not is_possible_year(year):
        return None
    return Date(datetime(year, month or 1, 1), "month" if month else "year")


def parse_free_date(text: str) -> Date | None:
    """Also as mail writes it, "Sun, 12 May 2019 12:30:05 +0200", which is what PNG recommends."""
    if date := parse_date(text):
        return date
    parts = parsedate_tz(text) or parsedate_tz(f"{text} 00:00")
    if not parts:
        return None
    year, month, day, hour, minute, second = parts[:6]
    if half := re.search(r"\b([AP])M\b", text):
        hour = hour % 12 + 12 * (half[1] == "P")
    return make_date(year, month, day, (hour, minute, second))


def make_date(
    year: int, month: int, day: int, clock: tuple[int, int, int] = (0, 0, 0), zone: timedelta | None = None
) -> Date | None:
    """None for a date that is impossible or a filler. Programs write midnight when they know only the day."""
    try:
        start = datetime(year, month, day)
    except (ValueError, OverflowError):
        return None
    hour, minute, second = clock
    if 0 <= hour <= 24 and 0 <= minute <= 59 and 0 <= second <= 60:
        start = start.replace(hour=hour % 24, minute=minute, second=min(second, 59))  # Phones write 24:15.
    if not is_possible_year(year) or (year, month, day) in _FILLER_DAYS or start in _FILLER_TIMES:
        return None
    return Date(start, "day") if start.time() == time() else Date(start, "second", zone)


def from_timestamp(seconds: float, zone: timedelta | None = None) -> Date | None:
    """Counts from 1970, and applies no zone: this machine's has nothing to do with the photo."""
    try:
        moment = _EPOCH + timedelta(seconds=int(seconds))
    except (OverflowError, ValueError):
        return None
    is_true = make_date(moment.year, moment.month, moment.day, (moment.hour, moment.minute, moment.second))
    return Date(moment, "second", zone) if is_true else None


def modification_time(seconds: float) -> datetime:
    """A modification time in local time, as the file manager shows it."""
    try:
        return datetime.fromtimestamp(int(seconds))
    except (OSError, OverflowError, ValueError):
        return _EPOCH


def is_possible_year(year: int) -> bool:
    return FIRST_YEAR <= year <= datetime.now().year + 1


def differ_by_a_zone(first: datetime, second: datetime) -> bool:
    """Whether two clocks can show the same instant. Zones differ by whole quarters of an hour."""
    apart = abs(first - second)
    return apart <= ZONES_APART + CLOCK_SLACK and (apart + CLOCK_SLACK) % _ZONE_STEP <= 2 * CLOCK_SLACK


def _parse_zone(text: str) -> timedelta | None:
    if not re.fullmatch(_ZONE, text):
        return None
    if text == "Z":
        return UTC
    return timedelta(hours=int(text[:3]), minutes=int(text[0] + text[-2:]))
