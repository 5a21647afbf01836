"""What a copy carries besides its picture: companion files, and tags such as a caption or a place."""

from collections.abc import Iterable

from core.library.photos import Photo
from core.photos.names import Role, role_of
from core.photos.tags.dates import modification_time


def carried_rank(photo: Photo, group_photos: Iterable[Photo]) -> tuple[int, ...]:
    """Sorts first the copy that lacks least of what its group has. It reads no file.

    A RAW file counts before a video, and both before any number of tags and sidecars.
    """
    lacking = set[tuple[object, object]]().union(*map(_listed, group_photos)) - _listed(photo)
    kinds = [kind for kind, _ in lacking]
    return kinds.count(Role.RAW), kinds.count(Role.VIDEO), len(kinds)


def _listed(photo: Photo) -> set[tuple[object, object]]:
    """What the catalogue lists for the photo, each as a kind and a value."""
    dated = photo.taken != modification_time(photo.mtime_ns / 1e9)
    tags = {"title": photo.title, "caption": photo.caption, "rating": photo.rating, "date": dated}
    tags["place"] = photo.latitude is not None
    return {
        *((role_of(path.name), path.suffix.lower()) for path in photo.companions),
        *((kind, True) for kind, value in tags.items() if value),
        *(("keyword", keyword.casefold()) for keyword in photo.keywords),
    }
