"""What identifies a file's content."""

import hashlib
from pathlib import Path

from core.photos.source import opened


def file_digest(path: Path) -> bytes:
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").digest()[:16]  # type: ignore[call-overload]
