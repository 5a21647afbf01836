"""Keeps a picture of an extreme shape, such as 200,000 × 200, from being decoded at its full size."""

_LONG_SIDE = 64  # In multiples of the short side that is asked for.
_LEAST_LONG_SIDE = 12_000


def bounded_side(wanted: int, size: tuple[int, int]) -> int:
    """The short side to decode at: the wanted one, unless the picture is over 64 times as long as wide."""
    longest = max(_LONG_SIDE * wanted, _LEAST_LONG_SIDE)
    return max(1, min(wanted, longest * min(size) // max(*size, 1)))
