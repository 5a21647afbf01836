"""Groups copies of a photo: the same file, or one resized, recompressed or lightly cropped."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from core.encoding.attributes import AttributeEncoder
from core.encoding.keypoint_codes import KeypointEncoder, unpack_geometry
from core.encoding.look_codes import LookEncoder
from core.encoding.records import stored_keypoints
from core.index.neighbours import close_pairs
from core.index.overlay import overlay
from core.library.catalogue import Catalogue
from core.library.photos import Photo, Photos
from core.library.snapshot import LibraryIndex, Snapshot
from core.search import by_keypoints
from core.search.same_picture import grey_thumbnail, stretched_onto

_LEAST_SUBJECT = 0.6
_LEAST_LOOK = 0.8
_KEYPOINTS_AN_INLIER = 25


@dataclass(frozen=True)
class Group:
    photos: tuple[Photo, ...]  # The best copy first.
    identical: frozenset[int]  # The ids of the others whose files are byte for byte the first's.


def _merit(photo: Photo) -> tuple[object, ...]:
    return (
        not photo.from_camera,
        -photo.width * photo.height,
        -photo.size,
        photo.mtime_ns,
        len(photo.path.name),
        photo.path,
    )


def _candidates(snapshot: Snapshot, rows: np.ndarray) -> Iterator[list[int]]:
    """Look finds copies without the model, and subject finds cropped ones."""
    for codes, field, quantiser, least in (
        (snapshot.quick, "subject", AttributeEncoder.shipped().quantiser, _LEAST_SUBJECT),
        (snapshot.detail, "look", LookEncoder.shipped().quantiser, _LEAST_LOOK),
    ):
        present = rows[codes.present[rows]]
        yield from present[close_pairs(quantiser, codes.column(field)[present], least)].tolist()


def _transforms(snapshot: Snapshot, first: int, second: int) -> list[np.ndarray]:
    """The ways in which the first might lie on the second."""
    aspects = snapshot.aspects[[first, second]]
    whole = [stretched_onto(*aspects)] if abs(np.log(aspects[0] / aspects[1])) < 0.03 else []
    if not snapshot.detail.present[[first, second]].all():
        return whole
    encoder, theirs = KeypointEncoder.shipped(), snapshot.detail.whole(second)
    _, geometry, codes = stored_keypoints(snapshot.detail.whole(first))
    frames, vectors = unpack_geometry(geometry, aspects[0]), encoder.quantiser.decode(codes)
    agreements = by_keypoints.compare(
        theirs, aspects[1], encoder, [by_keypoints.Side(frames, vectors, np.ones(len(codes)), False)]
    )
    needed = min(len(codes), len(stored_keypoints(theirs)[0])) // _KEYPOINTS_AN_INLIER
    if any(agreement.inliers < needed for agreement in agreements):
        return []
    return whole + [agreement.transform for agreement in agreements]


class Duplicates:
    def __init__(self, catalogue: Catalogue, index: LibraryIndex) -> None:
        self._catalogue = catalogue
        self._index = index
        self._photos = Photos(catalogue)
        self._verdicts: dict[tuple[int, int, bool], bool] = {}  # By ids, whose pixels never change.

    def groups(self) -> list[Group]:
        """Newest first, without those that the user has chosen to keep whole."""
        with self._index.reading() as snapshot:
            by_digest = defaultdict(list)
            for row, (digest,) in enumerate(snapshot.db.execute("SELECT digest FROM visible ORDER BY id")):
                by_digest[digest].append(row)
            files = {rows[0]: rows for rows in by_digest.values()}
            photo_at = lru_cache(1024)(lambda row: self._photos.get(snapshot.ids[row]))
            copies = DisjointSet(files)
            for first, second in _candidates(snapshot, np.array(list(files), int)):
                if not copies.connected(first, second):
                    pair = (
                        int(snapshot.ids[first]),
                        int(snapshot.ids[second]),
                        bool(snapshot.detail.present[[first, second]].all()),
                    )
                    if pair not in self._verdicts:
                        self._verdicts[pair] = _are_copies(
                            snapshot, first, second, photo_at(first), photo_at(second)
                        )
                    if self._verdicts[pair]:
                        copies.merge(first, second)
            members = [[row for file in subset for row in files[file]] for subset in copies.subsets()]
            found = [sorted(map(photo_at, rows), key=_merit) for rows in members if len(rows) > 1]
            kept = set(snapshot.db.execute("SELECT first, second FROM kept_pairs"))
        return [
            Group((best, *others), frozenset(other.id for other in others if other.digest == best.digest))
            for best, *others in sorted(
                found, key=lambda photos: (photos[0].taken, photos[0].path), reverse=True
            )
            if not kept.issuperset(_digest_pairs([best, *others]))
        ]

    def keep_all(self, ids: Iterable[int]) -> None:
        photos = [self._photos.get(photo_id) for photo_id in ids]
        with self._catalogue.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO kept_pairs VALUES (?, ?)", _digest_pairs(photos))

    def show_kept_again(self) -> None:
        with self._catalogue.transaction() as db:
            db.execute("DELETE FROM kept_pairs")

    def any_kept(self) -> bool:
        return self._catalogue.db.execute("SELECT 1 FROM kept_pairs").fetchone() is not None


def _digest_pairs(photos: Iterable[Photo]) -> Iterator[tuple[bytes, bytes]]:
    return itertools.combinations(sorted(photo.digest for photo in photos), 2)


def _are_copies(snapshot: Snapshot, first: int, second: int, one: Photo, other: Photo) -> bool:
    both_originals = one.from_camera and other.from_camera
    if both_originals and (one.taken, one.camera) != (other.taken, other.camera):
        return False
    # Frames of a burst share their second and their size, so there only the same pixels will do.
    least_likeness = 0.998 if both_originals and snapshot.size(first) == snapshot.size(second) else 0
    overlays = (
        overlay(grey_thumbnail(snapshot, first), grey_thumbnail(snapshot, second), transform)
        for transform in _transforms(snapshot, first, second)
    )
    return any(found.plain_copy and found.likeness >= least_likeness for found in overlays)
