"""What the JSON file that Google Takeout puts beside a photo says of it."""

import json
from typing import Any

from core.media.metadata.dates import UTC, from_timestamp
from core.media.metadata.tags import Tags, position


def read_takeout(content: bytes) -> Tags | None:
    """None for another program's file. Takeout's "title" is left out, since it is only the file's name."""
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or not record.keys() & {"photoTakenTime", "creationTime", "geoData"}:
        return None
    seconds = _number(record.get("photoTakenTime"), "timestamp")
    places = [record.get("geoData"), record.get("geoDataExif")]
    people = record.get("people")
    return Tags(
        taken=from_timestamp(seconds, UTC) if seconds else None,
        caption=_text(record, "description"),
        favourite=record.get("favorited") is True,
        people=tuple(_text(person, "name") for person in people) if isinstance(people, list) else (),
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
