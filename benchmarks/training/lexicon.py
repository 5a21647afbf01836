"""Makes resources/lexicon.npz: python -m benchmarks.training.lexicon

The words and their frequencies are wordfreq's (CC BY-SA 4.0), and the first names are Faker's (MIT). Whether
a word takes a capital comes from the model's tokenizer, whose pieces are numbered from the most frequent.
"""

import importlib.util
import re
from collections.abc import Iterator

import numpy as np
import wordfreq
from faker.config import AVAILABLE_LOCALES
from sentencepiece import SentencePieceProcessor

from benchmarks.model import fetched_model
from core.analysers.text.lexicon import FILE, WordList, bit_positions
from core.analysers.text.terms import fold
from core.models.siglip.file_names import TOKENIZER

BITS_A_WORD = 16
# How many of each language's most frequent words count as known.
KNOWN = {"en": 300_000, "de": 150_000, "es": 80_000, "fr": 80_000} | dict.fromkeys(
    "ca cs da fi fil hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split(),  # noqa: SIM905
    30_000,
)
COMPOUNDING = ("en", "de", "nl", "sv", "da", "nb")
NAMED_IN = ("en", "de", "es", "fr", "it", "pt", "nl", "sv", "da", "no", "pl", "ga")
CAPITAL_RATIO = 2  # A word is common unless its lower-case piece comes this many times later in the order.


def frequencies(language: str, most: int) -> dict[str, float]:
    """The Zipf frequency of each folded word: 3 is once in a million words."""
    found: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.get_frequency_list(language)):
        for word in map(fold, words):
            if word.isascii() and word.isalpha():
                found.setdefault(word, 9 - centibels / 100)
        if len(found) >= most:
            break
    return found


def first_names() -> Iterator[str]:
    for locale in AVAILABLE_LOCALES:
        module = f"faker.providers.person.{locale}"
        # Plain "en" lists every name that was ever given, such as Brown and Orange.
        if locale != "en" and locale.split("_")[0] in NAMED_IN and importlib.util.find_spec(module):
            provider = importlib.import_module(module).Provider
            names = (*getattr(provider, "first_names_female", ()), *getattr(provider, "first_names_male", ()))
            yield from (name for name in map(fold, names) if re.fullmatch("[a-z]{3,}", name))


def build() -> dict[str, np.ndarray]:
    zipf = {language: frequencies(language, most) for language, most in KNOWN.items()}
    known = set().union(*zipf.values())
    tokenizer = SentencePieceProcessor(model_proto=(fetched_model().prepared / TOKENIZER).read_bytes())
    lower: dict[str, int] = {}
    capital: dict[str, int] = {}
    for number in range(len(tokenizer)):
        if (piece := tokenizer.id_to_piece(number)).startswith("▁") and fold(piece[1:]) in known:
            (lower if piece.islower() else capital).setdefault(fold(piece[1:]), number)
    common = {word for word, at in lower.items() if at < CAPITAL_RATIO * capital.get(word, len(tokenizer))}
    lists = {
        WordList.KNOWN: known,
        WordList.FREQUENT: {word for one in COMPOUNDING for word, often in zipf[one].items() if often >= 3},
        WordList.ENGLISH: {
            word
            for word, often in zipf["en"].items()
            if often >= max(2.3, *(zipf[other].get(word, 0) - 0.8 for other in ("pt", "es", "it")))
        },
        WordList.COMMON: common,
        WordList.PROPER: {
            word
            for word in capital.keys() - common
            if zipf["en"].get(word, 0) > max(zipf["de"].get(word, 0) - 0.7, 0)
        },
    }
    bits = np.zeros(BITS_A_WORD * sum(map(len, lists.values())), bool)
    for name, words in lists.items():
        positions = (bit for word in words for bit in bit_positions(word, name, len(bits)))
        bits[np.fromiter(positions, np.int64)] = True
    # A name that no list knows is caught as a made-up word would be.
    names = " ".join(sorted(known.intersection(first_names())))
    return {"bloom": np.packbits(bits, bitorder="little"), "first_names": np.frombuffer(names.encode(), "u1")}


if __name__ == "__main__":
    np.savez(FILE, allow_pickle=False, **build())
