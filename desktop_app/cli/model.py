"""`lookalike model`. Each subcommand ends by saying whether the model is ready."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_app.cli.invocation import AsJson, open_engine
from desktop_app.cli.output import write_json, write_lines

if TYPE_CHECKING:
    from core import ModelStore

commands = typer.Typer(name="model", help="Download the model, or take it from a folder.")


@commands.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether the model is ready, and where it is kept."""
    _write_model(open_engine(context).model, as_json)


@commands.command()
def fetch(context: typer.Context, as_json: AsJson = False) -> None:
    """Download and prepare the model. A broken download resumes."""
    from desktop_app.cli.progress import showing_progress

    model = open_engine(context).model
    with showing_progress() as on_progress:
        model.fetch(on_progress)
    _write_model(model, as_json)


@commands.command()
def adopt(
    context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="FOLDER")], as_json: AsJson = False
) -> None:
    """Take whichever models a folder has: a copy of a repository, or another model folder."""
    from desktop_app.cli.progress import showing_progress

    model = open_engine(context).model
    with showing_progress() as on_progress:
        model.adopt(folder, on_progress)
    _write_model(model, as_json)


def _write_model(model: "ModelStore", as_json: bool) -> None:
    if as_json:
        write_json({"ready": model.ready, "folder": str(model.folder)})
    else:
        write_lines([f"The model is {'ready in' if model.ready else 'missing from'} {model.folder}"])
