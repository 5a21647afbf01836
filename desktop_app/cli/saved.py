"""`lookalike saved`. `search --save` makes a saved search, and `search --saved` runs one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from core import Example, Query
from desktop_app.cli.invocation import AsJson, Name, open_engine
from desktop_app.cli.output import say, write_json, write_lines

if TYPE_CHECKING:
    from core import Engine

commands = typer.Typer(name="saved", help="List or delete saved searches.")


@commands.command("list")
def list_searches(context: typer.Context, as_json: AsJson = False) -> None:
    """Print each saved search."""
    _write_searches(open_engine(context), as_json)


@commands.command()
def delete(context: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Delete a saved search."""
    engine = open_engine(context)
    engine.saved.delete(name)
    _write_searches(engine, as_json)


def _write_searches(engine: "Engine", as_json: bool) -> None:
    searches = engine.saved.all()
    for reason in engine.saved.too_new().values():
        say(reason)
    if as_json:
        write_json({"saved": [{"name": name, **_as_json(query)} for name, query in searches.items()]})
    else:
        write_lines(f"{name}: {_as_text(query)}" for name, query in searches.items())


def _as_json(query: Query) -> dict[str, Any]:
    like, unlike = (
        [{"path": _path(example), "box": example.box} for example in examples]
        for examples in (query.like, query.unlike)
    )
    return {"text": query.text, "like": like, "unlike": unlike, "match": query.match, "sort": query.sort}


def _as_text(query: Query) -> str:
    examples = [
        f"({side} {_path(example) or 'a pasted picture'})"
        for side, examples in (("like", query.like), ("unlike", query.unlike))
        for example in examples
    ]
    return " ".join([query.text, *examples]).strip()


def _path(example: Example) -> str | None:
    return str(example.source) if isinstance(example.source, Path) else None
