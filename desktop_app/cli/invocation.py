"""What the commands share: common options, opening the library, and finding a photo by its path."""

from __future__ import annotations

import atexit
import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core import LookalikeError
from desktop_app.cli.output import printable, say

if TYPE_CHECKING:
    from core import Engine, Photo

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Null = Annotated[bool, typer.Option("--null", help="End each path with a NUL, for `xargs -0`.")]


def valid_name(name: str | None) -> str | None:
    if name is not None and printable(name) != name:
        raise typer.BadParameter("a name is one line of UTF-8 text.")
    return name


Name = Annotated[str, typer.Argument(metavar="NAME", callback=valid_name)]


def open_engine(context: typer.Context, note_repairs: bool = True) -> Engine:
    """Opens the chosen library, and closes it when the command ends."""
    from core import Engine
    from desktop_app.cli.progress import showing_progress

    atexit.register(gc.freeze)  # Skips a garbage collection at exit that takes a tenth of a second.
    with showing_progress() as on_progress:
        engine = context.with_resource(Engine(context.obj, on_progress=on_progress))
    for path, report in engine.catalogue.recoveries() if note_repairs else ():
        say(f"{path}: {report}. `lookalike catalogue discard` ends this note and deletes any damaged file.")
    return engine


def find_photo(engine: Engine, path: Path) -> Photo:
    if photo := engine.photos.find(path):
        return photo
    if not os.path.exists(path):
        raise LookalikeError(f"There is no file {path}.")
    for problem in engine.photos.status().problems:
        if problem.path == path.resolve():
            raise LookalikeError(f"{path} could not be read: {problem.reason}.")
    raise LookalikeError(f"{path} is not a photo in the library. `lookalike index FOLDER` adds its folder.")
