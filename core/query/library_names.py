"""Collects a library's vocabulary, and keeps it for as long as its names stay the same."""

import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from core.analysers.text.lexicon import WordList, is_first_name, is_listed, is_visible_thing
from core.media.metadata.places import place_kind, place_label, place_names
from core.query.dates import is_calendar_word
from core.query.label_filters import Labelled
from core.query.languages import entries
from core.query.names import is_also_a_word
from core.query.vocabulary import Name, Vocabulary, name_key
from core.storage.catalogue import Catalogue, Connection
from core.storage.term_lists import label_counts


class Source(NamedTuple):
    """Where names of one kind come from. Several sources may give the same kind."""

    kind: str
    counts: Callable[[Connection], Mapping[str, int]]  # The number of photos for each key.
    name: Callable[[str], Name | None]  # None if the key is not to narrow a search.
    follows_revision: bool = True  # Otherwise it is counted each time, so that must be quick.


class LibraryNames:
    def __init__(self, catalogue: Catalogue, more: Iterable[Source] = ()) -> None:
        def labels(kind: str) -> Callable[[Connection], Mapping[str, int]]:
            return lambda db: label_counts(db, kind)

        self._catalogue = catalogue
        self._sources = [
            Source("person", labels("person"), _person),
            Source("place", labels("place"), _place),
            Source("tag", labels("tag"), _tag),
            *more,
        ]
        self._lock = threading.Lock()
        self._counts: list[Mapping[str, int]] = [{} for _ in self._sources]
        self._revision: tuple[object, int] | None = None
        self._vocabulary = Vocabulary()

    def vocabulary(self) -> Vocabulary:
        self._catalogue.refresh()
        with self._lock, self._catalogue.reading() as db:
            revision = self._catalogue.library_id, self._catalogue.revision()
            counts = [
                old if source.follows_revision and revision == self._revision else source.counts(db)
                for source, old in zip(self._sources, self._counts, strict=True)
            ]
            if any(
                new is not old and new.keys() != old.keys()
                for new, old in zip(counts, self._counts, strict=True)
            ):
                sources = zip(self._sources, counts, strict=True)
                self._vocabulary = Vocabulary(
                    _without_repeats([name for one in sources for name, _ in _named(*one)])
                )
            self._counts, self._revision = counts, revision
            return self._vocabulary

    def counts(self, kind: str) -> dict[Name, int]:
        """How many photos have each name of this kind."""
        self.vocabulary()
        sources = zip(self._sources, self._counts, strict=True)
        return {name: photos for one in sources if one[0].kind == kind for name, photos in _named(*one)}


def _named(source: Source, counts: Mapping[str, int]) -> Iterator[tuple[Name, int]]:
    return ((name, photos) for key, photos in counts.items() if (name := source.name(key)))


def person_spellings(full_name: str) -> tuple[str, ...]:
    """The first name, and the last unless it is also a word, as Baker and Brown are."""
    words = full_name.split()
    if len(words) < 2:
        return ()
    first, last = (words[-1], words[0]) if words[0].endswith(",") else (words[0], words[-1])
    is_distinct = is_first_name(name_key(last)) or not is_also_a_word(last)
    return first, f"{first} {last}", *([last] if is_distinct and len(last) > 2 else [])


@functools.lru_cache(maxsize=20_000)
def _person(label: str) -> Name:
    return Name("person", label, Labelled("person", (label,)), person_spellings(label))


@functools.lru_cache(maxsize=50_000)
def _place(key: str) -> Name:
    prominent = place_kind(key) in ("country", "region")
    return Name("place", place_label(key), Labelled("place", (key,)), place_names(key), prominent)


@functools.lru_cache(maxsize=100_000)
def _tag(label: str) -> Name | None:
    """A tag narrows a search only if it names nothing visible, since the model finds untagged dogs too."""
    key, tagged = name_key(label), Labelled("tag", (label,))
    words = key.split()
    if not words or key.isdecimal() or is_calendar_word(key):
        return None
    is_name = is_first_name(words[0]) and (label[:1].isupper() or not is_also_a_word(words[0]))
    if words[0] in entries("relatives") or (is_name and (len(words) == 1 or not is_visible_thing(key))):
        has_surname = len(words) == 2 and label.istitle() and not is_also_a_word(words[0])
        return Name("tag", label, tagged, (label.split()[0],) if has_surname else ())
    if not is_visible_thing(key) and any(map(_is_invisible, words)):
        return Name("tag", label, tagged, prominent=False)
    return None


def _is_invisible(word: str) -> bool:
    if not word.isascii() or is_visible_thing(word):
        return False
    is_special = is_listed(word, WordList.PROPER) or not is_listed(word, WordList.KNOWN)
    return word in entries("invisible") or is_special


def _without_repeats(names: list[Name]) -> list[Name]:
    """A tag that repeats a person's or a place's name counts as that name, since tools write both."""
    others = Vocabulary(name for name in names if name.kind in ("person", "place"))
    kept = list(others.names)
    for name in names:
        same = others.named(name.label) if name.kind == "tag" else []
        if name.kind not in ("person", "place") and not same:
            kept.append(name)
        elif same and not is_visible_thing(name_key(name.label)):  # A flower may be tagged "Rose".
            kept.append(
                same[0]._replace(filter=name.filter) if len(same) == 1 else name._replace(kind=same[0].kind)
            )
    return kept
