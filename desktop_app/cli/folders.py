"""`lookalike folders`. Each subcommand ends by listing the folders."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_app.cli.invocation import AsJson, open_engine
from desktop_app.cli.output import write_json, write_lines

if TYPE_CHECKING:
    from core import Engine

commands = typer.Typer(name="folders", help="List, remove, exclude or relocate folders.")

_Folder = Annotated[Path, typer.Argument(metavar="FOLDER")]


@commands.command("list")
def list_folders(context: typer.Context, as_json: AsJson = False) -> None:
    """Print each folder with its number of photos."""
    _write_folders(open_engine(context), as_json)


@commands.command()
def remove(context: typer.Context, folder: _Folder, as_json: AsJson = False) -> None:
    """Forget a folder. Its files are not touched."""
    engine = open_engine(context)
    engine.folders.remove(folder)
    _write_folders(engine, as_json)


@commands.command()
def exclude(context: typer.Context, folder: _Folder, as_json: AsJson = False) -> None:
    """Leave a subfolder out of the library."""
    engine = open_engine(context)
    engine.folders.exclude(folder)
    _write_folders(engine, as_json)


@commands.command()
def include(context: typer.Context, folder: _Folder, as_json: AsJson = False) -> None:
    """Let the next `index` read an excluded subfolder again."""
    engine = open_engine(context)
    engine.folders.include(folder)
    _write_folders(engine, as_json)


@commands.command()
def relocate(
    context: typer.Context,
    old: Annotated[Path, typer.Argument(metavar="OLD")],
    new: Annotated[Path, typer.Argument(metavar="NEW")],
    as_json: AsJson = False,
) -> None:
    """Point a folder that has moved to its new place."""
    engine = open_engine(context)
    engine.folders.relocate(old, new)
    _write_folders(engine, as_json)


def _write_folders(engine: "Engine", as_json: bool) -> None:
    folders = engine.folders.all()
    if as_json:
        listed = [
            {
                "path": str(folder.path),
                "photos": folder.photos,
                "offline": folder.offline,
                "excluded": [str(path) for path in folder.excluded],
            }
            for folder in folders
        ]
        write_json({"folders": listed})
        return
    for folder in folders:
        write_lines([f"{folder.photos:>9,}  {folder.path}{'  (offline)' if folder.offline else ''}"])
        write_lines(f"{'excluded':>9}  {path}" for path in folder.excluded)
