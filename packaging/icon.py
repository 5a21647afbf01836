"""The app's icon as pixels, which PyInstaller turns into an .ico or an .icns."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import resources

SOURCE = resources.FOLDER / "icons" / "lookalike.svg"


def render(target: Path, side: int = 1024) -> Path:
    reader = QImageReader(str(SOURCE))
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(target)):
        raise OSError(f"{SOURCE} can't be drawn into {target}: {reader.errorString()}")
    return target
