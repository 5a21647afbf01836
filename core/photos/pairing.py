"""Which files of one folder make one photo."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from core.photos.names import CAMERA_EXTENSIONS, Role

_LIVE_EXTENSIONS = ("mov", "mp4", "mp")
_TAKEOUT_SUFFIX = ".supplemental-metadata"
_TAKEOUT_LONGEST = 46  # Takeout cuts a JSON file's name to this, before a copy's number and ".json".
_COPY_NUMBER = re.compile(r"\(\d+\)$")
_EDITED = re.compile(
    r"-(edited|bearbeitet|modifié|editado|ha editado|modificato|bewerkt|edytowane|編集済み)$"
)


class Pairing(NamedTuple):
    companions: dict[str, list[str]]  # By photo. A sidecar may serve several photos.
    videos: int  # Those that belong to no photo.


def pair(names: Mapping[Role, list[str]]) -> Pairing:
    companions: dict[str, list[str]] = {name: [] for name in names[Role.PICTURE]}
    if len(companions) == sum(map(len, names.values())):
        return Pairing(companions, 0)

    camera_files = _camera_files_by_stem(names[Role.PICTURE]) if names[Role.RAW] or names[Role.VIDEO] else {}
    owners = {name: name for name in companions}
    for raw in names[Role.RAW]:
        owner = owners[raw] = camera_files.get(_split(raw)[0], raw)
        if owner == raw:
            companions[raw] = []
        else:
            companions[owner].append(raw)

    videos = 0
    for video in names[Role.VIDEO]:
        stem, extension = _split(video)
        still = camera_files.get(stem) or camera_files.get(f"{stem}.mp")  # A Pixel writes a.MP.jpg and a.MP.
        if still and extension in _LIVE_EXTENSIONS:
            companions[still].append(video)
        else:
            videos += 1

    if names[Role.SIDECAR]:
        _attach_sidecars(names[Role.SIDECAR], owners, companions)
    if names[Role.TAKEOUT]:
        _attach_takeout(names[Role.TAKEOUT], owners, companions)
    return Pairing(companions, videos)


def fold(name: str) -> str:
    """Names that differ only in case, or in how an accent is stored, belong together."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def _split(name: str) -> tuple[str, str]:
    stem, _, extension = fold(name).rpartition(".")
    return stem, extension


def _camera_files_by_stem(pictures: Iterable[str]) -> dict[str, str]:
    ranked = [
        (CAMERA_EXTENSIONS.index(extension), name, stem)
        for name in pictures
        for stem, extension in [_split(name)]
        if extension in CAMERA_EXTENSIONS
    ]
    return {stem: name for _, name, stem in sorted(ranked, reverse=True)}


def _attach_sidecars(sidecars: list[str], owners: dict[str, str], companions: dict[str, list[str]]) -> None:
    by_subject: dict[str, list[str]] = {}
    for sidecar in sidecars:
        by_subject.setdefault(_split(sidecar)[0], []).append(sidecar)
    for name, owner in owners.items():
        folded = fold(name)
        for subject in (folded, folded.rpartition(".")[0]):
            for sidecar in by_subject.get(subject, ()):
                if sidecar not in companions[owner]:
                    companions[owner].append(sidecar)


def _attach_takeout(files: list[str], owners: dict[str, str], companions: dict[str, list[str]]) -> None:
    by_subject = {_split(file)[0]: file for file in sorted(files)}
    for name, owner in owners.items():
        file = next(
            (by_subject[subject] for subject in _takeout_subjects(name) if subject in by_subject), None
        )
        if file and file not in companions[owner]:
            companions[owner].append(file)


def _takeout_subjects(name: str) -> Iterable[str]:
    """What Takeout may have called this photo's JSON file. a(1).jpg has a.jpg(1).json; an edit has none."""
    stem, extension = _split(name)
    spellings = [(stem, "")]
    if number := _COPY_NUMBER.search(stem):
        spellings.append((stem[: number.start()], number[0]))
    spellings += [(_EDITED.sub("", base), copy) for base, copy in spellings if _EDITED.search(base)]
    for base, copy in spellings:
        whole = f"{base}.{extension}{_TAKEOUT_SUFFIX}"
        yield whole + copy
        yield whole[:_TAKEOUT_LONGEST] + copy
        yield f"{base}.{extension}" + copy
