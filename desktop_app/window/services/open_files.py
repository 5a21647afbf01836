"""Opens files in other apps, or shows them in the file manager."""

from pathlib import Path

from core import LookalikeError
from desktop_app.state.wording import name_text, path_text, tr
from desktop_app.window.services import Services, desktop


def open_files(services: Services, paths: list[Path]) -> None:
    """The disk is asked on a lane first, since the desktop says nothing of a file that isn't there."""

    def launch(_: object) -> None:
        for path in paths:
            if not desktop.open_file(path):
                services.messages.show_toast(tr("No app is set up to open {name}.", name=name_text(path)))

    services.queues.opening.submit(lambda: [_require(path) for path in paths], launch)


def show_in_folder(services: Services, path: Path) -> None:
    services.queues.opening.submit(
        lambda: desktop.reveal(_require(path)),
        lambda shown: None if shown else open_files(services, [path.parent]),
    )


def _require(path: Path) -> Path:
    if not path.exists():
        raise LookalikeError(tr("{path} isn't there. Is its disk plugged in?", path=path_text(path)))
    return path
