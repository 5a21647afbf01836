"""What is known about a word without any model: whether it exists, how common it is, and if it is a name.

benchmarks/training/lexicon.py makes the file. Every word given here is folded.
"""

import functools
import re
from enum import StrEnum

import numpy as np
import xxhash

import resources
from core.analysers.text.english import singular

FILE = resources.FOLDER / "lexicon.npz"
_PROBES = 10


class WordList(StrEnum):
    KNOWN = "known"  # In use in a language that is written in Latin letters.
    FREQUENT = "frequent"  # Once in a million words or more, in a language that joins words into one.
    ENGLISH = "english"  # English, and not far more usual in Portuguese, Spanish or Italian.
    COMMON = "common"  # Often written in lower case, as "rose" and "nice" are, and "emma" is not.
    PROPER = "proper"  # Nearly always written with a capital, and not for being a German noun.


def bit_positions(word: str, words: WordList, bits: int) -> list[int]:
    """The bits of the Bloom filter that are set if the word is in that list."""
    first, step = divmod(xxhash.xxh3_64_intdigest(f"{words}:{word}".encode(errors="replace")), 1 << 32)
    return [(first + probe * step) % bits for probe in range(_PROBES)]


def is_listed(word: str, words: WordList) -> bool:
    """About one word in two thousand is wrongly taken for a listed one."""
    table = _array("bloom")
    return all(table[bit >> 3] >> (bit & 7) & 1 for bit in bit_positions(word, words, 8 * len(table)))


def is_first_name(word: str) -> bool:
    return word in _first_names()


def is_visible_thing(words: str) -> bool:
    """Whether it is one of the English concepts that photos are described with, or the plural of one."""
    return _singulars(words) in _concepts()


def begins_visible_thing(letters: str) -> bool:
    """Whether they may be a concept's word that is still being typed, as "bicy" is."""
    return f" {letters}" in _concept_words()


def _singulars(words: str) -> str:
    return " ".join(map(singular, re.findall(r"\w+", words)))


@functools.cache
def _array(name: str) -> bytes:
    with np.load(FILE) as arrays:
        return arrays[name].tobytes()


@functools.cache
def _first_names() -> frozenset[str]:
    return frozenset(_array("first_names").decode().split())


@functools.cache
def _concepts() -> frozenset[str]:
    lines = (resources.FOLDER / "concepts.txt").read_text(encoding="utf-8").lower().splitlines()
    return frozenset(_singulars(line) for line in lines if line and not line.startswith("#"))


@functools.cache
def _concept_words() -> str:
    return " " + " ".join(_concepts())
