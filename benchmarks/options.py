"""The options that the benchmarks share."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WORK = platformdirs.user_cache_path("lookalike", appauthor=False) / "benchmarks"

Data = Annotated[Path, typer.Option(exists=True, resolve_path=True, help="The photo sets.")]
Work = Annotated[Path, typer.Option(resolve_path=True, help="Where features are kept between runs.")]
Source = Annotated[
    Path | None, typer.Option(help="A copy of the model's repository. Downloaded if not given.")
]
Json = Annotated[bool, typer.Option("--json")]
