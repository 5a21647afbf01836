"""What one source of metadata says."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class FaceRegion(NamedTuple):
    """A named face. The box is in shares of the upright picture, from its top left corner."""

    name: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Tags:
    taken: datetime | None = None
    created: datetime | None = None  # Weaker: a scan's date, or the day on which a document was begun.
    make: str = ""
    model: str = ""
    software: str = ""
    title: str = ""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    rating: int | None = None
    position: tuple[float, float] | None = None  # Latitude, longitude.
    content_id: str = ""  # Apple gives the still and the video of a Live Photo the same one.
    duration: float = 0  # Of a video, in seconds.


def position(latitude: float | None, longitude: float | None) -> tuple[float, float] | None:
    """Devices without a fix write zeros."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 else None


def rating(stars: float | None) -> int | None:
    """-1 marks a rejected photo."""
    return round(stars) if stars is not None and -1 <= stars <= 5 else None
