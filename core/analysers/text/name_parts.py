"""Further terms of a file's or a folder's name, in which people omit spaces and cameras add zeros."""

import functools
import re
from collections.abc import Iterator

from core.analysers.text.english import singular
from core.analysers.text.lexicon import WordList, is_listed
from core.analysers.text.terms import photo_terms

_SHORTEST = 4  # Shorter words are inside too many others by chance.
_LONGEST_WORD = 40
_YEAR = re.compile("(?:19|20)[0-9]{2}")
_FRAME_NUMBER = re.compile(r"[a-z]{1,2}([0-9]{4,8})")  # As in P1014711 and M0004711.


@functools.lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    """`4711` of DSC04711.jpg, and `sommer` and `urlaub` of Sommerurlaub.jpg."""
    return tuple(part for term in photo_terms(name) for part in _parts(term))


@functools.lru_cache(maxsize=4096)
def folder_parts(name: str) -> tuple[str, ...]:
    """English words stay whole here, or "Lightroom" would make every photo in it a match for "room"."""
    terms = (term for term in photo_terms(name) if not is_listed(term, WordList.ENGLISH))
    return tuple(part for term in terms for part in _parts(term))


@functools.lru_cache(maxsize=4096)
def year_terms(name: str) -> tuple[str, ...]:
    """`year:1998` for "Wedding 1998", and `counter:2015` for IMG_2015.jpg with its camera's number."""
    terms = photo_terms(name)
    counters = {match[1] for term in terms if (match := re.fullmatch(r"[a-z]+0*([0-9]+)", term))}
    numbers = (*terms, *name_parts(name))
    years = dict.fromkeys(number for number in numbers if _YEAR.fullmatch(number))
    return tuple(f"{'counter' if year in counters or year not in terms else 'year'}:{year}" for year in years)


def _parts(term: str) -> Iterator[str]:
    if term.isdecimal():
        zeros = len(term) - len(term.lstrip("0")) if len(term) <= 6 else 0
        yield from (term[start:] for start in range(1, min(zeros + 1, len(term) - 1)))
    elif match := _FRAME_NUMBER.fullmatch(term):
        yield from (match[1], match[1][-4:])
    elif term.isascii() and term.isalpha() and len(term) <= _LONGEST_WORD:
        yield from map(singular, _words_within(term))


def _words_within(word: str) -> Iterator[str]:
    """A rare word gives the words at its ends. A frequent one must be two words: "parking" has no "park"."""
    is_rare = not _is_frequent(word)
    for cut in range(_SHORTEST - 1, len(word) - _SHORTEST + 2):
        head, tail = word[:cut], word[cut:]
        found = [part for part in (head, tail) if len(part) >= _SHORTEST and _is_frequent(part)]
        if is_rare or len(found) == 2:
            yield from found


def _is_frequent(word: str) -> bool:
    return is_listed(word, WordList.FREQUENT)
