"""Says what makes one copy of a picture worse than another."""

from enum import StrEnum


class Flaw(StrEnum):
    DAMAGED = "damaged"  # Cut short, or zeroed at its end.
    LINK = "link"
    GREYSCALE = "greyscale"  # Another copy has colour.
    ENLARGED = "enlarged"  # It has more pixels than another copy, and no more detail.
    TRIMMED = "trimmed"  # Another copy shows more of the picture.
