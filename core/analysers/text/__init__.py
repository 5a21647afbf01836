"""The analyser that turns a photo's names, captions and tags into weighted terms."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from core.analysers.declaration import Analyser, Input, Result
from core.progress import Stage


class StoredText(NamedTuple):
    name: str  # Of the file.
    folders: list[str]  # The names from the library folder's own down to the file's.
    texts: list[str]  # Title, place, keywords, caption and notes.


def _load(model: Path | None) -> Callable[[StoredText], dict[str, int]]:
    from core.analysers.text.weights import term_weights

    return term_weights


TEXT = Analyser("text", "2", _load, Stage.QUICK, Input.CATALOGUE, Result.TERMS)
