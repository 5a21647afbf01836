"""The words of the search language, read from one TOML file for each language in this folder."""

import functools
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from core.analysers.text.terms import fold

_ELISION = re.compile(r"\b([dlj]')(?=\w)")


def normalised(text: str) -> str:
    """Folded, with straight apostrophes, and a space after an elided word, as in "l' ete"."""
    return _ELISION.sub(r"\1 ", " ".join(fold(text).replace("’", "'").split()))


@functools.cache
def languages() -> dict[str, dict[str, dict[str, list[str]]]]:
    """The entries by language, section and key."""
    return {
        file.name.removesuffix(".toml"): {
            section: {key: list(filter(None, map(normalised, text.split(",")))) for key, text in keys.items()}
            for section, keys in tomllib.loads(file.read_text(encoding="utf-8")).items()
        }
        for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


@functools.cache
def entries(*keys: str, section: str = "words", language: str = "") -> frozenset[str]:
    """What one language has under these keys, or all languages."""
    chosen = [data for name, data in languages().items() if language in ("", name)]
    return frozenset(entry for data in chosen for key in keys for entry in data[section][key])


@functools.cache
def meanings(section: str) -> dict[str, str]:
    """The key under which each entry of a section stands."""
    return {
        entry: key for data in languages().values() for key, found in data[section].items() for entry in found
    }


@functools.cache
def counted(key: str, first: int, step: int = 1) -> dict[str, int]:
    """The number of each entry in a list that counts up. Slashes separate synonyms."""
    return {
        synonym: first + step * place
        for data in languages().values()
        for place, entry in enumerate(data["dates"][key])
        for synonym in entry.split("/")
    }


@functools.cache
def month_numbers(width: str) -> dict[str, int]:
    """`width` is "wide" or "abbreviated"."""
    return {
        normalised(name).removesuffix("."): number
        for language in languages()
        for number, name in month_names(width, language)
    }


def month_names(width: str, language: str) -> Iterator[tuple[int, str]]:
    from babel import Locale  # The first search is an empty one, which needs no month names.

    yield from Locale(language).months["format"][width].items()
