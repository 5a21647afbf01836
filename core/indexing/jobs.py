"""What the indexer and its workers say to each other."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.photos.metadata import Metadata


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
    companions: tuple[Path, ...]
    digest: bytes | None  # It holds for as long as the file has that ctime.
    model: Path | None  # The prepared files, where the job needs the network.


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
    code: bytes | None = None
    digest: bytes = b""
    ctime_ns: int = 0


@dataclass(frozen=True)
class Failed:
    reason: str
    passing: bool = False
    costly: bool = False  # It took a worker with it, so it is not tried again and again.


@dataclass(frozen=True)
class Overtaken:
    """The file is no longer as the scan saw it."""


class Edited(Overtaken):
    """The file has other content, under its old size and time."""


Outcome = Done | Failed | Overtaken
