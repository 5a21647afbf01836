"""A measured figure, and how figures are printed."""

import json
from collections.abc import Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    target: str | None = None


def show(figures: Iterable[Figure], as_json: bool) -> None:
    if as_json:
        print(json.dumps([figure._asdict() for figure in figures], indent=1))
        return
    for name, value, unit, target in figures:
        number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        line = f"{name:<72}{number:>9} {unit:<10}{f'target: {target}' if target else ''}"
        print(line.rstrip(), flush=True)
