"""Puts the face regions that programs have saved on the upright picture."""

from collections.abc import Iterable, Iterator

from core.media.metadata.boilerplate import clean
from core.media.metadata.exif import Exif
from core.media.metadata.tags import FaceRegion, Tags
from core.media.orientation import upright_edges, upright_size

_MAX_FACES = 200


def upright_faces(tags: Tags, exif: Exif | None) -> Iterator[FaceRegion]:
    """The named faces that lie on the picture. `exif` is that of the file on which they were drawn."""
    orientation = exif.orientation if exif and not _drawn_upright(tags, exif) else 1
    for name, x, y, width, height in tags.faces[:_MAX_FACES]:
        left, top, right, bottom = (min(max(edge, 0), 1) for edge in (x, y, x + width, y + height))
        if clean(name) and right > left and bottom > top:
            left, top, right, bottom = upright_edges((left, top, right, bottom), orientation)
            yield FaceRegion(clean(name), left, top, right - left, bottom - top)


def distinct_faces(faces: Iterable[FaceRegion]) -> tuple[FaceRegion, ...]:
    """Programs write one face in several schemes and files. The first of those that overlap counts."""
    kept: list[FaceRegion] = []
    for face in faces:
        if len(kept) < _MAX_FACES and not any(
            _holds_centre(a, face) and _holds_centre(face, a) for a in kept
        ):
            kept.append(face)
    return tuple(kept)


def _drawn_upright(tags: Tags, exif: Exif) -> bool:
    """The standard places regions on the stored picture, but some programs state the turned one's size."""
    width, height = exif.size
    if (
        not (tags.faces_on and width and height)
        or upright_size((width, height), exif.orientation)[0] == width
    ):
        return False
    return (tags.faces_on[0] > tags.faces_on[1]) != (width > height)


def _holds_centre(face: FaceRegion, other: FaceRegion) -> bool:
    x, y = other.x + other.width / 2 - face.x, other.y + other.height / 2 - face.y
    return 0 <= x <= face.width and 0 <= y <= face.height
