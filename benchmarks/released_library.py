"""The small library that Lookalike 0.1 wrote. tests/upgrades/make_format_2.py made it."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

_ARCHIVE = Path(__file__).resolve().parents[1] / "tests" / "upgrades" / "format-2.zip"
MODIFIED = 1_600_000_000


def unpack_format_2(top: Path) -> Path:
    """The released library, as if it had been made in `top`. Its folder "disk" is offline."""
    shutil.unpack_archive(_ARCHIVE, top)
    for path in (top / "home").rglob("*.*"):
        os.utime(path, (MODIFIED, MODIFIED))

    def moved(path: bytes) -> bytes:
        return os.fsencode(top / os.fsdecode(path).removeprefix("/photos/"))

    for name, tables in (
        ("catalogue", ("folders", "excluded", "directories", "photos")),
        ("backup", ("folders", "excluded")),
    ):
        with closing(sqlite3.connect(top / f"library/{name}.sqlite")) as db, db:
            db.create_function("moved", 1, moved)
            for table in tables:
                db.execute(f"UPDATE {table} SET path = moved(path)")
            db.execute(
                "UPDATE saved_searches SET query = replace(query, '/photos', ?)",
                (json.dumps(str(top))[1:-1],),
            )
            if name == "catalogue":
                db.create_function("ctime", 1, lambda path: os.stat(path).st_ctime_ns)
                db.execute("UPDATE photos SET ctime_ns = ctime(path) WHERE NOT offline")
    return top
