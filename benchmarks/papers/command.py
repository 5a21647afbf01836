"""python -m benchmarks papers"""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.model import fetched_model
from benchmarks.options import DATA, WORK, Data, Json, Work
from core.errors import LookalikeError

FullSet = Annotated[
    Path | None,
    typer.Option(exists=True, file_okay=False, resolve_path=True, help="The full set, as published."),
]


def papers(
    data: Data = DATA,
    work: Work = WORK,
    as_json: Json = False,
    holidays: FullSet = None,
    paris: FullSet = None,
    oxford: FullSet = None,
) -> None:
    """The tables and plots of Douze et al. and of Bhowmik et al."""
    from benchmarks.papers import results, run
    from benchmarks.papers.store import Store

    try:
        sets = run.read_sets(data, holidays, paris, oxford)
        model = fetched_model().prepared
    except (LookalikeError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from error
    store, plots = Store(work / "papers", os.cpu_count() or 1), results.Plots(work / "plots")
    with store.timed("the whole run"):
        rows = [*run.douze_rows(sets, model, store, plots), *run.bhowmik_rows(sets, store, plots)]
    if as_json:
        print(json.dumps([row._asdict() | {"score": round(float(row.score), 4)} for row in rows], indent=1))
    else:
        print(*results.as_text(rows), sep="\n")
    typer.echo(f"The plots are in {plots.folder}", err=True)
