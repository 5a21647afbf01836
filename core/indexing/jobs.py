"""The messages between the indexer and its workers."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from core.analysers.declaration import Analyser
from core.progress import Stage


class Phase(Enum):
    """What a worker is doing, so that a crash or a hang can be traced to its cause."""

    PREPARING = auto()
    READING = auto()
    DECODING = auto()
    QUEUING = auto()  # For its turn at a huge picture.
    DECODING_HUGE = auto()
    ANALYSING = auto()


@dataclass(frozen=True)
class Job:
    stage: Stage  # SCAN for a job that reads tags, and finds out whether the file is a known photo.
    file: int
    path: Path
    size: int
    mtime_ns: int
    ctime_ns: int
    candidates: tuple[Path, ...]  # The files that may be its companions.
    digest: bytes | None  # It is trusted for as long as the file has that ctime.
    former_digest: bytes | None  # Of the file that had its path.
    analysers: tuple[Analyser, ...]  # Those to run.
    due_later: tuple[Analyser, ...]
    models: dict[Analyser, Path | None]  # Every analyser that can run on this file, and its model's folder.


class PictureInfo(NamedTuple):
    width: int
    height: int
    format: str


@dataclass(frozen=True)
class Failed:
    reason: str
    passing: bool = False
    costly: bool = False  # It took a worker with it, so it is not tried again and again.
    analyser: Analyser | None = None  # Without one, the file itself can't be read.


@dataclass
class Done:
    results: dict[Analyser, Any] = field(default_factory=dict)
    failures: list[Failed] = field(default_factory=list)
    picture: PictureInfo | None = None  # If it was decoded.
    digest: bytes = b""
    ctime_ns: int = 0


@dataclass(frozen=True)
class FileChanged:
    """The file is no longer as the scan saw it."""


@dataclass(frozen=True)
class Unavailable:
    """An analyser can't run at all, say because its model is damaged. No photo is to blame."""

    analyser: Analyser
    message: str


Outcome = Done | Failed | FileChanged | Unavailable
