"""Passes files to and from the desktop as encoded URLs, which preserve names that aren't UTF-8."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QDesktopServices


def path_of(url: QUrl) -> Path:
    if sys.platform == "win32":
        return Path(url.toLocalFile())
    return Path(os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded))))


def urls_of(paths: list[Path]) -> list[QUrl]:
    return [QUrl.fromEncoded(path.absolute().as_uri().encode()) for path in paths]


def files_as_mime(urls: list[QUrl]) -> QMimeData:
    data = QMimeData()
    data.setUrls(urls)
    return data


def lines_as_text(lines: list[bytes]) -> QMimeData:
    data = QMimeData()
    data.setData("text/plain", b"\n".join(lines))
    return data


def open_file(path: Path) -> bool:
    return QDesktopServices.openUrl(*urls_of([path]))


def reveal(path: Path) -> bool:
    """Selects the file in the file manager, and says whether one answered. It may block."""
    if sys.platform == "win32":
        subprocess.run(f'explorer /select,"{path}"', check=False)  # It exits with 1 even on success.
        return True
    if sys.platform == "darwin":
        return subprocess.run(["open", "-R", path], check=False).returncode == 0
    from PySide6.QtDBus import QDBusConnection, QDBusMessage

    service = "org.freedesktop.FileManager1"
    call = QDBusMessage.createMethodCall(service, "/org/freedesktop/FileManager1", service, "ShowItems")
    call.setArguments([[path.as_uri()], ""])
    return QDBusConnection.sessionBus().call(call, timeout=3000).type() == call.MessageType.ReplyMessage
