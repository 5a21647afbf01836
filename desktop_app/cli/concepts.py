"""`lookalike concepts`. Each subcommand ends by listing the taught concepts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core import LookalikeError
from desktop_app.cli.invocation import AsJson, Name, find_photo, open_engine
from desktop_app.cli.output import write_json, write_lines

if TYPE_CHECKING:
    from core import Engine

commands = typer.Typer(name="concepts", help="Teach concepts of your own, list or forget them.")


@commands.command("list")
def list_concepts(context: typer.Context, as_json: AsJson = False) -> None:
    """Print each taught concept with its number of marks."""
    _write_concepts(open_engine(context), as_json)


@commands.command()
def teach(
    context: typer.Context,
    name: Name,
    right: Annotated[list[Path] | None, typer.Argument(metavar="FILE")] = None,
    wrong: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A photo that does not show it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Mark photos of the library as showing NAME. Searching for NAME then finds more."""
    if not right and not wrong:
        context.fail("Name at least one photo.")
    engine = open_engine(context)
    right_ids, wrong_ids = ([find_photo(engine, path).id for path in paths or ()] for paths in (right, wrong))
    engine.taught.mark(name, right_ids, wrong_ids)
    _write_concepts(engine, as_json)


@commands.command()
def forget(context: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Forget a concept and its marks."""
    engine = open_engine(context)
    before = engine.taught.all()
    engine.taught.forget(name)
    if engine.taught.all() == before:
        raise LookalikeError(f"There is no taught concept named “{name}”. `lookalike concepts` lists them.")
    _write_concepts(engine, as_json)


def _write_concepts(engine: "Engine", as_json: bool) -> None:
    concepts = engine.taught.all()
    if as_json:
        write_json(
            {"concepts": [{"name": one.name, "right": one.right, "wrong": one.wrong} for one in concepts]}
        )
    else:
        write_lines(f"{one.name}: {one.right} right, {one.wrong} wrong" for one in concepts)
