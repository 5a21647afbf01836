"""What the user may do to photos' files: move them to the trash, and copy them."""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from core.errors import LookalikeError
from core.library.catalogue import Catalogue
from core.library.gathered import GatheredCopies, describe_copy
from core.library.photos import Photo, Photos
from core.library.system_trash import has_trash, move_to_trash
from core.meter import Meter
from core.photos.digest import file_digest
from core.photos.errors import UnreadablePhoto, cause
from core.photos.pairing import left_behind
from core.photos.skipping import foreign_library
from core.photos.source import opened
from core.photos.walk import Found, walk
from core.progress import Control, OnProgress, Stage

_CHANGED = "it has changed since it was indexed"


class Failure(NamedTuple):
    path: Path
    reason: str


class Copied(NamedTuple):
    copies: list[Path]
    failures: list[Failure]
    left: int  # Photos that it never came to, being stopped.


@dataclass(frozen=True)
class TrashPlan:
    photos: tuple[Photo, ...] = ()
    refusals: tuple[Failure, ...] = ()
    states: dict[Path, os.stat_result] = field(default_factory=dict)  # Of each file, when the plan was made.

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that would go: the photos, and the companions that no other photo needs."""
        return tuple(sorted(self.states))


class FileActions:
    def __init__(self, catalogue: Catalogue) -> None:
        self._photos = Photos(catalogue)
        self._gathered = GatheredCopies(catalogue)

    def gathered(self, photos: Iterable[Photo]) -> set[int]:
        """The ids of those that Copy to Folder made."""
        return self._gathered.among(photos)

    def plan_trash(self, ids: Iterable[int]) -> TrashPlan:
        """Changes nothing. It looks at the disk, which may hold photos that the catalogue has not met yet."""
        photos, refusals = self._look_up(dict.fromkeys(ids))
        accepted: list[Photo] = []
        states: dict[Path, os.stat_result] = {}
        for folder, group in _by_folder(photos).items():
            try:
                present = _photos_in(folder)
                closed = _folder_refusal(folder)
                reasons = {photo: closed or _refusal(photo, present) for photo in group}
                going = [photo for photo in group if not reasons[photo]]
                states |= {
                    p: p.lstat() for p in (*(photo.path for photo in going), *_orphans(going, present))
                }
            except OSError as error:
                refusals += [
                    Failure(photo.path, "it is offline" if photo.offline else cause(error)) for photo in group
                ]
                continue
            accepted += going
            refusals += [Failure(photo.path, reason) for photo, reason in reasons.items() if reason]
        return TrashPlan(tuple(accepted), tuple(refusals), states)

    def trash(self, plan: TrashPlan, keep_ids: Iterable[int] = ()) -> list[Failure]:
        """Moves nothing unless every photo in keep_ids is sound. Never moves a file that the plan lacks."""
        kept, unsound = self._look_up(dict.fromkeys(keep_ids))
        going = {(state.st_dev, state.st_ino) for state in plan.states.values()}
        photos_in = cache(_photos_in)
        unsound += [Failure(photo.path, flaw) for photo in kept if (flaw := _flaw(photo, going, photos_in))]
        if unsound:
            return [
                Failure(path, f"nothing was trashed, as this copy can't be kept: {why}")
                for path, why in unsound
            ]

        failures: list[Failure] = []

        def move(path: Path) -> bool:
            try:
                if _identity(path.lstat()) == _identity(plan.states[path]):
                    move_to_trash(path)
                    return True
                failures.append(Failure(path, "it changed after you were asked"))
            except OSError as error:
                failures.append(Failure(path, f"it can't be moved to the trash: {cause(error)}"))
            return False

        for folder, group in _by_folder(plan.photos).items():
            try:
                present = _photos_in(folder)
            except OSError as error:
                failures += [Failure(photo.path, cause(error)) for photo in group]
                continue
            gone = [photo for photo in group if move(photo.path)]
            for companion in _orphans(gone, present):
                if companion in plan.states:
                    move(companion)
            self._photos.hide(photo.id for photo in gone)
        return failures

    def copy_to(
        self,
        ids: Iterable[int],
        folder: Path,
        on_progress: OnProgress = lambda progress: None,
        control: Control | None = None,
    ) -> Copied:
        """Once `control` is cancelled, it ends after the photo that it is at."""
        if not os.path.isdir(folder):
            raise LookalikeError(f"Can't copy to {folder}: there is no such folder.")
        if library := foreign_library(Path(os.path.realpath(folder), "copy")):
            raise LookalikeError(f"Can't copy to {folder}: {library.name} is another app's library.")
        wanted, meter, control = dict.fromkeys(ids), Meter(Stage.COPY, on_progress), control or Control()
        meter.begin(len(wanted))
        # All at once, since photos may leave the library in the hours that their files take.
        photos, failures = self._look_up(takewhile(lambda _: not control.cancelled, wanted))
        left, copies, numbers = len(wanted) - len(failures), [], Counter[str]()
        meter.advance(len(failures))
        for photo in takewhile(lambda _: not control.cancelled, photos):
            for source, target in _free_targets(photo, folder, numbers).items():
                try:
                    _copy(source, target)
                    copies.append(target)
                    if source == photo.path:
                        self._gathered.record([describe_copy(source, target, photo.digest)])
                except UnreadablePhoto as error:
                    failures.append(Failure(source, error.reason))
                    if source == photo.path:
                        break
            left -= 1
            meter.advance(1)
        return Copied(copies, failures, left)

    def _look_up(self, ids: Iterable[int]) -> tuple[list[Photo], list[Failure]]:
        photos, failures = [], []
        for photo_id in ids:
            try:
                photos.append(self._photos.get(photo_id))
            except LookalikeError:
                [path] = self._photos.paths([photo_id]) or [Path(f"photo {photo_id}")]
                failures.append(Failure(path, "it is no longer in the library"))
        return photos, failures


def _by_folder(photos: Iterable[Photo]) -> dict[Path, list[Photo]]:
    groups = defaultdict(list)
    for photo in photos:
        groups[photo.path.parent].append(photo)
    return groups


def _photos_in(folder: Path) -> dict[Path, Found]:
    listing = next(walk(folder))
    if listing.error:
        raise OSError(listing.error)
    return {Path(found.path): found for found in listing.photos}


def _orphans(going: Collection[Photo], present: dict[Path, Found]) -> list[Path]:
    if not going:
        return []
    companions = {path.name: [name for name, *_ in found.companions] for path, found in present.items()}
    folder = next(iter(going)).path.parent
    return [folder / name for name in left_behind(companions, {photo.path.name for photo in going})]


def _folder_refusal(folder: Path) -> str | None:
    if library := foreign_library(Path(os.path.realpath(folder), "photo")):
        return f"it is inside {library.name}, another app's library; delete it in that app"
    if not has_trash(folder):
        return "there is no trash for its disk"
    return None if os.access(folder, os.W_OK) else "its folder may not be changed"


def _refusal(photo: Photo, present: dict[Path, Found]) -> str | None:
    raws = (raw for partner in present.values() for raw in partner.raws_alone())
    found = present.get(photo.path) or next((raw for raw in raws if Path(raw.path) == photo.path), None)
    if photo.offline:
        return "it is offline"
    if found is None:
        return "it is no longer there"
    if found.online_only:
        return "it is only in the cloud"
    return _CHANGED if (found.size, found.mtime_ns) != (photo.size, photo.mtime_ns) else None


def _flaw(
    photo: Photo, going: Collection[tuple[int, int]], photos_in: Callable[[Path], dict[Path, Found]]
) -> str | None:
    """Why this photo can't stand in for the files with these devices and inodes."""
    try:
        if photo.path.is_symlink():
            return "it is only a link"
        if reason := _refusal(photo, photos_in(photo.path.parent)):
            return reason
        state = photo.path.stat()
        if (state.st_dev, state.st_ino) in going:
            return "it is the same file as one to be trashed"
        return _CHANGED if file_digest(photo.path) != photo.digest else None
    except UnreadablePhoto as error:
        return error.reason
    except OSError as error:
        return "it is offline" if photo.offline else cause(error)


def _identity(state: os.stat_result) -> tuple[int, ...]:
    return state.st_dev, state.st_ino, state.st_size, state.st_mtime_ns


def _free_targets(photo: Photo, folder: Path, numbers: Counter[str]) -> dict[Path, Path]:
    """For the photo and its companions. Where a name is taken, all of them get the same number."""
    sources, name = (photo.path, *photo.companions), photo.path.name
    while True:
        numbers[name] += 1
        targets = {source: folder / _numbered(source, photo.path.stem, numbers[name]) for source in sources}
        if not any(map(os.path.lexists, targets.values())):
            return targets


def _numbered(source: Path, photo_stem: str, number: int) -> str:
    """a.jpg and a.jpg.xmp become a (2).jpg and a (2).jpg.xmp, and so stay together."""
    if number == 1:
        return source.name
    cut = len(photo_stem if source.name.lower().startswith(photo_stem.lower()) else source.stem)
    return f"{source.name[:cut]} ({number}){source.name[cut:]}"


def _copy(source: Path, target: Path) -> None:
    with opened(source) as original:
        copy = target.open("xb")  # Fails rather than overwrite a file that has appeared just now.
        try:
            with copy:
                shutil.copyfileobj(original, copy)
        except BaseException:
            target.unlink()
            raise
        state = source.stat()
    with suppress(OSError):  # Some disks keep no times; the copy is good without.
        os.utime(target, ns=(state.st_atime_ns, state.st_mtime_ns))
