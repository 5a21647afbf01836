"""What the JSON file that Google Takeout puts beside a photo says of it."""

import json
from typing import Any

from core.media.metadata.dates import from_timestamp
from core.media.metadata.tags import Tags, position


def read_takeout(content: bytes) -> Tags:
    """Its "title" is only the file's name."""
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        return Tags()
    if not isinstance(record, dict) or not record.keys() & {"photoTakenTime", "creationTime", "geoData"}:
        return Tags()  # Some other program's file.
    seconds = _number(record.get("photoTakenTime"), "timestamp")
    places = [record.get("geoData"), record.get("geoDataExif")]
    people = record.get("people")
    return Tags(
        taken=from_timestamp(seconds) if seconds else None,
        caption=_text(record, "description"),
        keywords=tuple(_text(person, "name") for person in people) if isinstance(people, list) else (),
        position=next(
            filter(None, (position(_number(p, "latitude"), _number(p, "longitude")) for p in places)), None
        ),
    )


def _text(record: Any, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, str) else ""


def _number(record: Any, key: str) -> float | None:
    try:
        return float(record[key])
    except (TypeError, KeyError, ValueError, OverflowError):
        return None
