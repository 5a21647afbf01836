"""`lookalike model`. Each subcommand ends by saying whether the model is ready."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop_app.cli.invocation import AsJson, open_engine
from desktop_app.cli.output import say, write_json, write_lines

if TYPE_CHECKING:
    from core import Engine

commands = typer.Typer(name="model", help="Download the model, or take it from a folder.")


@commands.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say whether the model is ready, and where it is kept."""
    _write_model(open_engine(context), as_json)


@commands.command()
def fetch(context: typer.Context, as_json: AsJson = False) -> None:
    """Download and prepare the models. A broken download resumes."""
    from desktop_app.cli.progress import showing_progress

    engine = open_engine(context)
    with showing_progress() as on_progress:
        engine.model.fetch(on_progress)
    fetch_face_models(engine, with_cause=True)
    _write_model(engine, as_json)


@commands.command()
def adopt(
    context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="FOLDER")], as_json: AsJson = False
) -> None:
    """Take whichever models a folder has: a copy of a repository, or another model folder."""
    from desktop_app.cli.progress import showing_progress

    engine = open_engine(context)
    with showing_progress() as on_progress:
        engine.model.adopt(folder, on_progress)
    _write_model(engine, as_json)


def fetch_face_models(engine: "Engine", with_cause: bool = False) -> None:
    """Only people need them, so a failure is a note and no error."""
    from core import ModelUnavailable
    from desktop_app.cli.progress import showing_progress

    if engine.people.has_models or not engine.people.is_on():
        return
    try:
        with showing_progress() as on_progress:
            # They are small, so a first report with nothing done would only be noise.
            engine.people.fetch_models(lambda progress: on_progress(progress) if progress.done else None)
    except ModelUnavailable as error:
        cause = str(error) if with_cause else "`lookalike model fetch` says why."
        say(f"People are not looked for, since the face models can't be downloaded. {cause}")


def _write_model(engine: "Engine", as_json: bool) -> None:
    model, faces = engine.model, engine.people.has_models
    if as_json:
        write_json({"ready": model.ready, "folder": str(model.folder), "faces": faces})
    else:
        write_lines([f"The model is {'ready in' if model.ready else 'missing from'} {model.folder}"])
        write_lines([f"The face models are {'ready' if faces else 'missing'}"])
