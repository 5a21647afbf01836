"""`lookalike search`."""

import dataclasses
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core import Example, Match, Query, Sort
from desktop_app.cli.batch import answer_batch
from desktop_app.cli.invocation import AsJson, Null, open_engine, valid_name
from desktop_app.cli.output import say, write_json, write_paths
from desktop_app.cli.request import Request, answer, boxed, extended, say_notice

if TYPE_CHECKING:
    from core import Engine, Results


def search(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="WORDS")] = None,
    like: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A picture to match.")] = None,
    unlike: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A picture to steer away from.")
    ] = None,
    box: Annotated[
        str | None,
        typer.Option(metavar="X,Y,W,H", help="The thing to find, in the first example's upright pixels."),
    ] = None,
    match: Annotated[Match | None, typer.Option(help="What to compare. Default: overall.")] = None,
    sort: Annotated[Sort | None, typer.Option(help="The order of the sure matches. Default: best.")] = None,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="Print at most N photos.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Print the less certain matches too.")] = False,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Answer one JSON query a line; - is standard input.")
    ] = None,
    saved: Annotated[str | None, typer.Option(metavar="NAME", help="Start from this saved search.")] = None,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", callback=valid_name, help="Save the search under this name.")
    ] = None,
    null: Null = False,
    as_json: AsJson = False,
) -> None:
    """Print the paths of matching photos, best first.

    WORDS may name people, places and dates (Emma in Paris last summer, 2019-05..2019-08), leave things out
    (without dogs, -dogs), and hold "exact words" and person:, place:, date:, folder:, camera:, type:,
    rating:, tag: and size:.
    """
    if mistyped := [word for word in words or () if word.startswith("--") and " " not in word]:
        context.fail(f"No such option: {mistyped[0]}.")
    if batch and save is not None:
        context.fail("--save keeps one search, so it can't go with --batch.")
    engine = open_engine(context)
    query = extended(
        Query() if saved is None else engine.saved.get(saved),
        " ".join(words or ()),
        [Example(path) for path in like or ()],
        [Example(path) for path in unlike or ()],
    )
    query = dataclasses.replace(query, match=match or query.match, sort=sort or query.sort)
    box_numbers = None if box is None else box.split(",")
    if batch:
        raise typer.Exit(
            0 if answer_batch(engine, batch, Request(query, limit, everything), box_numbers) else 1
        )

    query = query if box_numbers is None else boxed(query, box_numbers)
    reply = answer(engine, Request(query, limit, everything))
    if save is not None:
        engine.saved.save(save, query)
    if reply.results.notice:
        say_notice(engine, reply.results.notice)
    if not reply.paths and limit != 0:
        say(_why_nothing(engine, everything))
    if not as_json:
        _say_reading(reply.results)
    if as_json:
        write_json(reply.as_json())
    else:
        write_paths(reply.ranked_paths(), null)


def _say_reading(results: "Results") -> None:
    """What the window shows as chips and offers. A script that gets its matches is told nothing."""
    parsed, obstacle = results.parsed, results.obstacle
    if results.sure and not sys.stderr.isatty():
        return
    if parsed.chips:
        parts = [*(chip.label for chip in parsed.chips), *([f"“{parsed.words}”"] if parsed.words else [])]
        say(f"Understood: {' · '.join(parts)}")
    if obstacle:
        from desktop_app.state.summaries import obstacle_texts

        why, _ = obstacle_texts(obstacle)
        say(f"{why} Try: lookalike search {shlex.quote(obstacle.text) if obstacle.text else ''}".rstrip())
    for other in parsed.alternatives:
        say(f"For {other.label}: lookalike search {shlex.quote(other.text)}")


def _why_nothing(engine: "Engine", everything: bool) -> str:
    state = engine.photos.status()
    if not state.photos:
        return "The library has no photos yet. `lookalike index FOLDER` adds some."
    waiting = f" Photos not read yet: {state.unread:,}." if state.unread else ""
    return ("No matches." if everything else "No sure matches. --all prints the less certain ones.") + waiting
