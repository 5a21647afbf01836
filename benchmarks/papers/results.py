"""The rows that the benchmark gives, and the curves that it plots."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure


class Row(NamedTuple):
    table: str
    dataset: str
    method: str
    score: float


class Plots(NamedTuple):
    folder: Path

    def save(self, figure: Figure, table: str, dataset: str) -> None:
        self.folder.mkdir(exist_ok=True)
        figure.suptitle(f"{table}: {dataset}")
        figure.savefig(self.folder / f"{table} {dataset}.png".lower().replace(" ", "-"), dpi=110)

    def curves(
        self,
        table: str,
        dataset: str,
        unit: str,
        curves: Mapping[str, Mapping[int, float]],
        scale: str = "log",
    ) -> Iterator[Row]:
        """Plots each method's mAP over a setting, and gives each point as a row."""
        figure = Figure(layout="constrained")
        axes = figure.subplots()
        for method, points in curves.items():
            axes.plot(list(points), list(points.values()), marker="o", label=method)
            yield from (Row(table, dataset, f"{method}, {x} {unit}", score) for x, score in points.items())
        ticks = sorted({x for points in curves.values() for x in points})
        axes.set(xscale=scale, xlabel=unit, ylabel="mAP")
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()
        axes.legend(fontsize="small")
        self.save(figure, table, dataset)


def as_text(rows: Iterable[Row]) -> Iterator[str]:
    heading = None
    for row in rows:
        if heading != (heading := f"{row.table}: {row.dataset}"):
            yield f"\n{heading}"
        yield f"  {row.method:<78}{row.score:>9.3f}"
