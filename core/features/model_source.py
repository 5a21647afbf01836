"""The published files that the network is built from, pinned by revision and checksum."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from core.errors import LookalikeError

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"


class ModelUnavailable(LookalikeError):
    """The model can't be had for now. Whatever needs no model still works."""


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise ModelUnavailable(
            f"The model needs {needed / 1e9:.1f} GB of free space in {folder}, which has {free / 1e9:.1f} GB."
        )


@dataclass(frozen=True)
class SourceFile:
    name: str
    size: int
    sha256: str

    def bytes_in(self, folder: Path) -> int:
        try:
            return (folder / self.name).stat().st_size
        except FileNotFoundError:
            return 0

    def is_in(self, folder: Path) -> bool:
        """Reads the whole file, unless its size already tells."""
        path = folder / self.name
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


SOURCE_FILES = (
    SourceFile(
        "tokenizer.model", 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
    ),
    SourceFile(
        "model.safetensors", 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
    ),
)
