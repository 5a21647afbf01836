"""Opens files in other apps, or shows them in the file manager."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from core import Engine, LookalikeError
from desktop_app.state.wording import name_text, path_text, tr
from desktop_app.window.services import Services, desktop


def online_paths(engine: Engine, ids: Iterable[int]) -> tuple[list[Path], int]:
    """The paths of the photos that are online, and how many are not. Raises if all are offline.

    An offline photo's path must not be used: another disk may have a different file there.
    """
    ids = list(map(int, ids))
    any_offline = engine.photos.status().offline  # Saves a query for each photo in the usual case.
    offline = {photo_id for photo_id in ids if any_offline and engine.photos.get(photo_id).offline}
    if offline and len(offline) == len(ids):
        raise _missing(engine.photos.get(ids[0]).path)
    return engine.photos.paths(photo_id for photo_id in ids if photo_id not in offline), len(offline)


def open_photo(services: Services, photo_id: int) -> None:
    services.queues.lookups.submit(
        lambda: [_online_path(services.engine, photo_id)], partial(open_files, services)
    )


def show_photo_in_folder(services: Services, photo_id: int) -> None:
    services.queues.lookups.submit(
        partial(_online_path, services.engine, photo_id), partial(show_in_folder, services)
    )


def open_files(services: Services, paths: list[Path]) -> None:
    """First checks in the background that they exist, since the desktop ignores a missing file."""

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


def _online_path(engine: Engine, photo_id: int) -> Path:
    photo = engine.photos.get(photo_id)
    if photo.offline:
        raise _missing(photo.path)
    return photo.path


def _require(path: Path) -> Path:
    if not path.exists():
        raise _missing(path)
    return path


def _missing(path: Path) -> LookalikeError:
    return LookalikeError(tr("{path} isn't there. Is its disk plugged in?", path=path_text(path)))
