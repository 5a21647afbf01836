"""Asks the disk whether a file is only in the cloud just now. Opening such a file would download it."""

import os
import sys
from pathlib import Path

from core.photos.errors import UnreadablePhoto
from core.photos.walk import SYSTEM_MARKS


def is_online_only(source: Path | bytes) -> bool:
    if isinstance(source, bytes):
        return False
    try:
        status = os.stat(source)
    except OSError:
        return os.path.exists(source.parent / f".{source.name}.icloud")
    marks = SYSTEM_MARKS.get(sys.platform)
    return bool(marks and getattr(status, marks.attribute) & marks.online_only)


def refuse_online_only(source: Path | bytes) -> None:
    if is_online_only(source):
        raise UnreadablePhoto(str(source), "it is only in the cloud, and Lookalike downloads no photos", True)
