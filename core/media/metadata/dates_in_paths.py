"""Dates in the names of files and folders."""

import os
import re
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from core.media.metadata.dates import Date, from_timestamp, is_possible_year, make_date

_TIME = (
    r"\D{0,5}?(?P<hour>\d\d|\d(?=[.:h]))[-_.:h ]?(?P<minute>\d\d)[-_.:m ]?(?P<second>\d\d)(?:\d{3})?"
    r"(?:\s?(?P<half>[AP])M)?"
)
_YEAR_FIRST = re.compile(rf"(?<!\d)((?:19|20)\d\d)([-_. ]?)(\d\d)\2(\d\d)(?:{_TIME})?(?!\d)", re.IGNORECASE)
# These could be any numbers, so without separators they count only before a time of day.
_OTHER_ORDERS = re.compile(
    r"(?<!\d)(?<!\d[-.])(?<!\bat )(?:(\d\d?)([-_.])(\d\d?)\2((?:19|20)?\d\d)"
    rf"|(\d\d)(\d\d)((?:19|20)?\d\d)(?=[-_ ]\d{{6}}(?!\d)))(?:{_TIME})?(?!\d)",
    re.IGNORECASE,
)
_NEXTCLOUD = re.compile(r"\d\d-\d\d-\d\d \d\d-\d\d-\d\d \w{4}\b")  # Its uploads have the year first.
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)?(1\d{9})\d{3}")
_SERIAL_NUMBERS = re.compile(
    r"""
    [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12} | (?=\d*[a-f])[0-9a-f]{16,}  # UUIDs and hashes.
    | (\d+_){1,4}\d{7,}_(\d+_)?[a-z](?![a-z])  # Facebook and Instagram.
    | (?<!\d)\d+_(?=\d*[a-f]|\d{10}_[a-z])[0-9a-f]{10}(?![0-9a-z])  # Flickr.
    | (stock|stockphoto|getty|gettyimages|fotolia|dreamstime|depositphotos|pexels)[a-z_-]*\d+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OLDEST_SHORT_YEAR = 1950

_FOLDER_LEVELS = 3
_YEAR = re.compile(r"(?<![\d#])(?<!\dx)((?:18|19|20)\d\d)(?:s|er)?(?![^\W_])")
_YEAR_AND_MONTH = re.compile(r"(\d{4})[-_.](0[1-9]|1[0-2])(?![\d-])")
_LONGEST_SPAN = 10  # Years. An album of "1970-1979" is dated 1970; one of "1950-2020" says too little.
# Beside these words a year tells when files were handled, or which program or device did it.
_NOT_AN_ALBUM = re.compile(
    r"back.?up|sicherung|sauvegarde|respaldo|scanned|gescannt|digiti[sz]ed|digitalisiert|numérisé|escaneado"
    r"|(?<![^\W\d_])(cop(y|ie|ia)|kopie|(ex|im)port(s|ed)?|downloads?|takeout|snapshots?|restored?|recover(ed|y)"
    r"|dump|sync|te?mp|laptop|macbook|imac|pc|computer|dis[ck]|hdd|usb|lightroom|photoshop|office|windows)"
    r"(?![^\W\d_])",
    re.IGNORECASE,
)


def date_in_name(stem: str, modified: datetime | None = None) -> Date | None:
    """`modified` can settle a name that has several readings, since a file is not older than its photo."""
    if match := _MILLISECONDS.fullmatch(stem):
        return from_timestamp(int(match[1]))
    stem = _SERIAL_NUMBERS.sub(" ", stem)
    for match in _YEAR_FIRST.finditer(stem):
        if date := make_date(int(match[1]), int(match[3]), int(match[4]), _clock(match)):
            return date
    for match in _OTHER_ORDERS.finditer(stem):
        readings = _readings(match)
        if modified:
            readings = {date for date in readings if date.start <= modified + timedelta(days=1)} or readings
        if len(readings) == 1:
            return readings.pop()
        if len(years := {date.start.year for date in readings}) == 1:
            return Date(datetime(years.pop(), 1, 1), "year")
    return None


def date_in_folders(path: Path) -> Date | None:
    """The date in the name of the nearest album folder. Home folders and disks don't count."""
    for folder in islice(path.parents, _FOLDER_LEVELS):
        date = _date_of_album(folder.name)
        if date and not (Path.home().is_relative_to(folder) or os.path.ismount(folder)):
            return date
    return None


def _date_of_album(name: str) -> Date | None:
    if _NOT_AN_ALBUM.search(name):
        return None
    if date := date_in_name(name):
        return date if date.precision != "second" else None  # Programs name folders by the second.
    years = [int(year) for year in _YEAR.findall(_SERIAL_NUMBERS.sub(" ", name))]
    years = list(filter(is_possible_year, years))
    if not years or max(years) - min(years) > _LONGEST_SPAN:
        return None
    match = _YEAR_AND_MONTH.match(name)
    if match and years == [int(match[1])] and int(match[2]) != (years[0] + 1) % 100:  # "2004-05" is a winter.
        return Date(datetime(years[0], int(match[2]), 1), "month")
    return Date(datetime(min(years), 1, 1), "year")


def _readings(match: re.Match[str]) -> set[Date]:
    """Each past date that three numbers can be: day first, month first or year first."""
    first, second, last = (match[1], match[3], match[4]) if match[1] else match.group(5, 6, 7)
    if len(first + second + last) < 6:  # More likely a version, such as 1.2.10.
        return set()
    orders = [(last, second, first), (last, first, second)] if not _NEXTCLOUD.match(match.string) else []
    if len(last) == 2:
        orders.append((first, second, last))
    now = datetime.now()
    readings = set()
    for written_year, month, day in orders:
        year = int(written_year)
        if len(written_year) == 2:
            year += 2000 if 2000 + year <= now.year else 1900
            if year < _OLDEST_SHORT_YEAR:
                continue
        date = make_date(year, int(month), int(day), _clock(match))
        if date and date.start <= now + timedelta(days=1):
            readings.add(date)
    return readings


def _clock(match: re.Match[str]) -> tuple[int, int, int]:
    hour, minute, second = (int(part or 0) for part in match.group("hour", "minute", "second"))
    return hour % 12 + 12 * (match["half"] in "Pp") if match["half"] else hour, minute, second
