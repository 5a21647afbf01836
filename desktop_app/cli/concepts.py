"""`lookalike concepts`. A subcommand that changes the taught concepts ends by listing them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core import LookalikeError
from desktop_app.cli.invocation import AsJson, Name, find_photo, open_engine
from desktop_app.cli.output import write_json, write_lines, write_paths
from desktop_app.cli.request import box_of

if TYPE_CHECKING:
    from core import Engine

_ASKED = 5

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
    box: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,W,H", help="Where it is, in pixels. Give one for each FILE, in their order."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Mark photos of the library as showing NAME. Searching for NAME then finds more."""
    if not right and not wrong:
        context.fail("Name at least one photo.")
    if box and len(box) != len(right or ()):
        context.fail("Give one --box for each photo that shows it.")
    engine = open_engine(context)
    right_ids, wrong_ids = ([find_photo(engine, path).id for path in paths or ()] for paths in (right, wrong))
    boxes = {photo: box_of(numbers.split(",")) for photo, numbers in zip(right_ids, box or (), strict=False)}
    engine.taught.mark(name, right_ids, wrong_ids, boxes)
    _write_concepts(engine, as_json)


@commands.command()
def unsure(context: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Print the few photos that NAME is least sure of. Marking these teaches it the most."""
    engine = open_engine(context)
    if engine.taught.known(name) not in [concept.name for concept in engine.taught.all()]:
        raise _unknown(name)
    paths = [str(path) for path in engine.photos.paths(engine.searcher.photos_to_ask_about(name, _ASKED))]
    if as_json:
        write_json({"photos": paths})
    else:
        write_paths(paths, null=False)


@commands.command()
def forget(context: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Forget a concept and its marks."""
    engine = open_engine(context)
    before = engine.taught.all()
    engine.taught.forget(name)
    if engine.taught.all() == before:
        raise _unknown(name)
    _write_concepts(engine, as_json)


def _unknown(name: str) -> LookalikeError:
    return LookalikeError(f"There is no taught concept named “{name}”. `lookalike concepts` lists them.")


def _write_concepts(engine: "Engine", as_json: bool) -> None:
    concepts = engine.taught.all()
    if as_json:
        write_json(
            {"concepts": [{"name": one.name, "right": one.right, "wrong": one.wrong} for one in concepts]}
        )
    else:
        write_lines(f"{one.name}: {one.right} right, {one.wrong} wrong" for one in concepts)
