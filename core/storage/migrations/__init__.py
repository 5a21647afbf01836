"""The steps from each released format of the catalogue to the current one."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.storage import schema
from core.storage.migrations import from_format_2


class Migration(NamedTuple):
    """It needs only to give tables and columns their new names and values; `schema.rebuild` does the rest."""

    name: str
    from_format: int
    apply: Callable[[sqlite3.Connection], None]


MIGRATIONS = (
    Migration("split photos into files, items and frames", 2, from_format_2.split_photos),
    Migration("turn the two passes into analysers", 2, from_format_2.name_analysers),
    Migration("describe places and dates", 2, from_format_2.describe_places_and_dates),
)
RELEASED_FORMATS = (2,)


def tables_of(version: int) -> list[schema.Definition]:
    """The tables that hold data of their own in a catalogue of this format."""
    if version == schema.FORMAT_VERSION:
        everything = schema.current()
    else:
        script = Path(__file__).with_name(f"format_{version}.sql").read_text(encoding="utf-8")
        everything = schema.definitions_in(script)
    return [one for one in everything if one.kind == "table" and one.name not in schema.DERIVED_TABLES]


def rename_index_files(index: Path) -> None:
    for old, new in from_format_2.INDEX_FILE_PREFIXES.items():
        for path in index.glob(f"{old}*.segment"):
            with suppress(OSError):
                path.rename(index / (new + path.name.removeprefix(old)))


def migrate(db: sqlite3.Connection, version: int) -> list[str]:
    """Applies what a catalogue of this format lacks, and returns the names of those migrations."""
    due = [migration for migration in MIGRATIONS if migration.from_format >= version]
    for migration in due:
        migration.apply(db)
    return [migration.name for migration in due]
