"""What the indexer and its workers say to each other."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.media.metadata.combine import Metadata
    from core.media.same_shot import Verdict


class Task(Enum):
    INSPECT = auto()  # The digest and the metadata, but no pixels: for a file that was moved or meddled with.
    QUICK = auto()
    DETAIL = auto()


class Phase(Enum):
    """What a worker is at. It decides who is to blame if the worker dies or goes silent."""

    PREPARING = auto()
    READING = auto()
    DECODING = auto()
    QUEUING = auto()  # For its turn at a huge picture.
    DECODING_HUGE = auto()


@dataclass(frozen=True)
class Job:
    task: Task
    photo: int
    path: Path
    size: int
    mtime_ns: int
    ctime_ns: int
    candidates: tuple[Path, ...]  # The files that may be its companions.
    digest: bytes | None  # It is trusted for as long as the file has that ctime.
    has_detail: bool
    model: Path | None  # The prepared files, once they are there.


@dataclass(frozen=True)
class Pixels:
    width: int
    height: int
    format: str
    thumbnail: bytes


@dataclass(frozen=True)
class Done:
    metadata: Metadata | None = None
    pixels: Pixels | None = None
    codes: dict[str, bytes] = field(default_factory=dict)  # By kind: "quick" or "detail".
    digest: bytes = b""
    ctime_ns: int = 0
    verdict: Verdict | None = None  # It comes with the metadata.


@dataclass(frozen=True)
class Failed:
    reason: str
    passing: bool = False
    costly: bool = False  # It took a worker with it, so it is not tried again and again.


@dataclass(frozen=True)
class FileChanged:
    """The file is no longer as the scan saw it."""


class Edited(FileChanged):
    """The file has other content, under its old size and time."""


Outcome = Done | Failed | FileChanged
