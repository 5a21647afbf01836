"""A rectangle on a photo."""

from typing import NamedTuple


class Box(NamedTuple):
    """In the pixels of the upright photo at its full size."""

    x: int
    y: int
    width: int
    height: int
