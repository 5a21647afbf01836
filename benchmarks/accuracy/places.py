"""How often a well-known position gets all its expected place names: python -m benchmarks.accuracy.places

places.csv is model-labelled, from general knowledge and without sight of the gazetteer's answers.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.datasets import rows_of
from core.media.metadata.places import describe_place, place_names


def check() -> Iterator[tuple[dict[str, str], str, set[str]]]:
    """Each row, the place that is shown for it, and the expected names that it lacks."""
    for row in rows_of(Path(__file__).with_suffix(".csv")):
        text, keys = describe_place(float(row["latitude"]), float(row["longitude"]))
        yield row, text, set(row["names"].split("|")) - {name for key in keys for name in place_names(key)}


if __name__ == "__main__":
    results = list(check())
    for row, text, missing in results:
        if missing:
            print(f"{row['spot']}: {text}, without {', '.join(sorted(missing))}")
    right = Counter(row["group"] for row, _, missing in results if not missing)
    for group, count in Counter(row["group"] for row, _, _ in results).items():
        print(f"{group}: {right[group]} of {count}")
