"""Remembers what comparing two files' pictures gave."""

import json
from typing import Any

from core.storage.catalogue import Catalogue


def recall(catalogue: Catalogue, first: bytes, second: bytes, version: int) -> Any:
    """None if these digests have not been compared by this version."""
    with catalogue.guarded():
        row = catalogue.db.execute(
            "SELECT verdict FROM comparisons WHERE first = ? AND second = ? AND version = ?",
            (first, second, version),
        ).fetchone()
    return json.loads(row[0]) if row else None


def remember(catalogue: Catalogue, first: bytes, second: bytes, version: int, verdict: object) -> None:
    with catalogue.transaction() as db:
        db.execute(
            "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?)",
            (first, second, version, json.dumps(verdict)),
        )
