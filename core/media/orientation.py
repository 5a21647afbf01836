"""The eight EXIF orientations. Any other number means upright."""

from PIL import Image

Edges = tuple[float, float, float, float]  # Left, top, right, bottom, as shares of the picture.

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def upright_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if orientation in (5, 6, 7, 8) else size


def upright_edges(edges: Edges, orientation: int) -> Edges:
    """Where a part of the stored picture lies in the upright one."""
    return stored_edges(edges, {6: 8, 8: 6}.get(orientation, orientation))  # The others undo themselves.


def stored_edges(edges: Edges, orientation: int) -> Edges:
    """Where a part of the upright picture lies in the stored one."""
    left, top, right, bottom = edges
    if orientation in (2, 3, 6, 7):
        left, right = 1 - right, 1 - left
    if orientation in (3, 4, 7, 8):
        top, bottom = 1 - bottom, 1 - top
    return (top, left, bottom, right) if orientation in (5, 6, 7, 8) else (left, top, right, bottom)
