"""One search as the command line asks for it, and its answer."""

import dataclasses
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from core.errors import LookalikeError
from core.photos.box import Box
from core.search.query import Example, Query
from desktop_app.cli.output import say

if TYPE_CHECKING:
    from core.engine import Engine


@dataclass(frozen=True)
class Request:
    query: Query
    limit: int | None
    everything: bool  # Also what lies past the cut-off.


def extended(query: Query, text: str, like: Sequence[Example], unlike: Sequence[Example]) -> Query:
    """The query with more words and examples. The new examples come first."""
    text = " ".join(filter(None, (query.text, text)))
    return dataclasses.replace(query, text=text, like=(*like, *query.like), unlike=(*unlike, *query.unlike))


def boxed(query: Query, numbers: Sequence[Any]) -> Query:
    """The query with a box on its first example."""
    try:
        box = Box(*(round(float(number)) for number in numbers))
    except (TypeError, ValueError, OverflowError):
        raise LookalikeError("A box is four numbers: x, y, width and height, in pixels.") from None
    if not query.like:
        raise LookalikeError(
            "A box needs a picture to lie on: give one with --like, or as “like” in a batch."
        )
    return dataclasses.replace(query, like=(Example(query.like[0].source, box), *query.like[1:]))


def answer(engine: "Engine", request: Request) -> dict[str, Any]:
    """What --json prints."""
    from core.search.results import Reason

    started = time.perf_counter()
    results = engine.searcher.search(request.query)
    ids = results.ids[: None if request.everything else results.sure][: request.limit].tolist()
    paths = [[path] for path in engine.photos.paths(ids)]
    if len(paths) < len(ids):  # Another process has just removed some.
        paths = [engine.photos.paths([photo]) for photo in ids]

    whys = {reason: reason.name.lower().replace("_", " ") for reason in Reason if reason is not Reason.NONE}
    columns = (results.scores, results.reasons, results.widths, results.heights)
    rows = zip(ids, paths, *(column[: len(ids)].tolist() for column in columns), strict=True)
    found = [
        {
            "path": str(path[0]),
            "score": round(score, 6),
            "why": whys.get(reason),
            "width": width,
            "height": height,
        }
        | ({"box": [int(side) for side in results.boxes[photo]]} if photo in results.boxes else {})
        for photo, path, score, reason, width, height in rows
        if path
    ]
    milliseconds = round(1000 * (time.perf_counter() - started), 1)
    notice = {"notice": results.notice} if results.notice else {}
    return {"results": found, "sure": int(results.sure), "ms": milliseconds, **notice}


def say_notice(engine: "Engine", notice: str) -> None:
    say(notice if engine.model.ready else f"{notice} `lookalike model fetch` gets the model.")
