"""A rectangle on a photo."""

from typing import NamedTuple, Self


class Box(NamedTuple):
    """In the pixels of the upright photo at its full size."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def within(cls, size: tuple[int, int], left: float, top: float, right: float, bottom: float) -> Self:
        """The part of a rectangle that lies on a picture. It can be empty."""
        x, right = (round(min(max(value, 0), size[0])) for value in (left, right))
        y, bottom = (round(min(max(value, 0), size[1])) for value in (top, bottom))
        return cls(x, y, max(right - x, 0), max(bottom - y, 0))
