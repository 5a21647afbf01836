"""The embedding that typed words are searched with."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.analysers.trained import Trained
from core.vectors.normalise import unit


def query_embedding(text: str, embed: Callable[[str], np.ndarray]) -> np.ndarray:
    if len(text.split()) > 2:
        return embed(text)
    # A single word also matches things that are spelt alike. Averaging it with "a word" reduces such errors.
    return unit(embed(text) + embed(f"a {text}"))


@dataclass(frozen=True)
class KnownWords(Trained):
    """The query embeddings of the concepts' names, so that the commonest searches need no network."""

    FILE = "words.npz"

    names: np.ndarray
    embeddings: np.ndarray

    def embedding(self, text: str) -> np.ndarray | None:
        return next(iter(self.embeddings[self.names == text.lower()]), None)
