"""Groups copies of a photo: the same file, or one resized, recompressed or lightly cropped."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from core.library.catalogue import Catalogue
from core.library.photos import Photo, Photos
from core.library.snapshot import LibraryIndex, Snapshot
from core.progress import Control, OnProgress
from core.search import copy_pairs
from core.search.picture_quality import Flaw

_PAIRS_A_READ = 500  # SQLite's log grows for as long as a read lasts, so each is short.


@dataclass(frozen=True)
class Group:
    photos: tuple[Photo, ...]  # The best copy first. Each of the others is confirmed to be wholly in it.
    identical: frozenset[int]  # The ids of the others whose files are byte for byte the first's.
    similar: tuple[Photo, ...] = ()  # They look like the first, but are not confirmed as its copies.
    flaws: Mapping[int, tuple[Flaw, ...]] = field(default_factory=dict)  # By id, of those that have any.


def _merit(photo: Photo) -> tuple[object, ...]:
    return (
        not photo.from_camera,
        -photo.width * photo.height,
        -photo.size,
        photo.mtime_ns,
        len(photo.path.name),
        photo.path,
    )


class _Sets:
    """Disjoint sets of ids."""

    def __init__(self) -> None:
        self._of: dict[int, set[int]] = {}

    def joined(self, one: int, other: int) -> bool:
        return other in self._of.get(one, ())

    def join(self, one: int, other: int) -> None:
        smaller, larger = sorted((self._of.setdefault(each, {each}) for each in (one, other)), key=len)
        larger |= smaller
        self._of.update(dict.fromkeys(smaller, larger))

    def all(self) -> Iterable[set[int]]:
        return {id(members): members for members in self._of.values()}.values()


class Duplicates:
    def __init__(self, catalogue: Catalogue, index: LibraryIndex) -> None:
        self._catalogue = catalogue
        self._index = index
        self._photos = Photos(catalogue)
        self._verdicts: dict[tuple[int, int, bool], bool] = {}  # By ids, whose pixels never change.

    def groups(self, on_progress: OnProgress | None = None, control: Control | None = None) -> list[Group]:
        """Newest first, without those that the user has chosen to keep whole."""
        copies = _Sets()
        with self._index.reading() as snapshot:
            rows, shots, raw = _distinct_files(snapshot, copies)
            searches = copy_pairs.candidate_searches(snapshot, rows)
        pairs = np.concatenate([search() for search in searches])
        both_originals = shots[pairs].all(axis=1)
        # RAW files are seen only by their previews, which say nothing of damage to the sensor data.
        possible = (~both_originals | np.equal(*shots[pairs].T)) & ~raw[pairs].all(axis=1)
        waiting = np.column_stack([snapshot.ids[pairs], both_originals])[possible]
        for start in range(0, len(waiting), _PAIRS_A_READ):
            self._compare(waiting[start : start + _PAIRS_A_READ], copies)
        with self._index.reading(codes=False) as snapshot:
            members = [ids[snapshot.rows_of(ids) >= 0] for ids in map(np.array, map(list, copies.all()))]
            groups = [sorted(map(self._photos.get, ids), key=_merit) for ids in members if len(ids) > 1]
            kept = set(snapshot.db.execute("SELECT first, second FROM kept_pairs"))
        return [
            Group((best, *others), frozenset(other.id for other in others if other.digest == best.digest))
            for best, *others in sorted(
                groups, key=lambda photos: (photos[0].taken, photos[0].path), reverse=True
            )
            if not kept.issuperset(_digest_pairs([best, *others]))
        ]

    def confirmed(self, keeper: Photo, other: Photo) -> bool:
        """Whether all of the other's picture is in the keeper. It may read both files, which takes a while."""
        return keeper.digest == other.digest

    def keep_all(self, ids: Iterable[int]) -> None:
        photos = [self._photos.get(photo_id) for photo_id in ids]
        with self._catalogue.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO kept_pairs VALUES (?, ?)", _digest_pairs(photos))

    def show_kept_again(self) -> None:
        with self._catalogue.transaction() as db:
            db.execute("DELETE FROM kept_pairs")

    def any_kept(self) -> bool:
        return self._catalogue.db.execute("SELECT 1 FROM kept_pairs").fetchone() is not None

    def _compare(self, waiting: np.ndarray, copies: _Sets) -> None:
        """Each row holds two ids, and whether both are as a camera wrote them."""
        with self._index.reading() as snapshot:
            pairs = snapshot.rows_of(waiting[:, :2])
            wanted = np.flatnonzero((pairs >= 0).all(axis=1))
            wanted = wanted[copy_pairs.worth_comparing(snapshot, pairs[wanted])]
            for (one, other, originals), (first, second) in zip(
                waiting[wanted].tolist(), pairs[wanted].tolist(), strict=True
            ):
                if not copies.joined(one, other):
                    asked = one, other, bool(snapshot.detail.present[[first, second]].all())
                    if asked not in self._verdicts:
                        self._verdicts[asked] = copy_pairs.are_copies(snapshot, first, second, originals)
                    if self._verdicts[asked]:
                        copies.join(one, other)


def _distinct_files(snapshot: Snapshot, copies: _Sets) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Joins identical files, and gives one row of each that can be compared.

    Also gives each row a number for its camera and second, or 0, and says which rows are RAW files.
    """
    firsts: dict[bytes, int] = {}
    numbers: dict[str | None, int] = {None: 0}
    shots, formats = [], []
    select = "SELECT id, digest, CASE WHEN from_camera THEN taken || camera END, format FROM visible"
    for photo, digest, shot, format in snapshot.db.execute(f"{select} ORDER BY id"):
        if (first := firsts.setdefault(digest, photo)) != photo:
            copies.join(first, photo)
        shots.append(numbers.setdefault(shot, len(numbers)))
        formats.append(format)
    rows, kinds = snapshot.rows_of(np.fromiter(firsts.values(), np.int64)), np.array(formats, str)
    # Until its detail pass, a HEIC is known by its embedded thumbnail, which a ruined picture still has.
    seen = (kinds != "heic") | snapshot.detail.present
    return rows[seen[rows]], np.array(shots, np.int64), kinds == "raw"


def _digest_pairs(photos: Iterable[Photo]) -> Iterator[tuple[bytes, bytes]]:
    counts = Counter(photo.digest for photo in photos)
    yield from itertools.combinations(sorted(counts), 2)
    yield from ((digest, digest) for digest, count in counts.items() if count > 1)
