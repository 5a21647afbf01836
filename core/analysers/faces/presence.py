"""Tells from the search model's codes whether anyone may be in a photo."""

from functools import cache

import numpy as np

from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.embedding.records import EMBEDDING_RECORD
from core.analysers.regions.encoder import RegionEncoder
from core.analysers.regions.records import REGION_RECORD

_FIRST, _AFTER_LAST = "person", "dog"  # In resources/concepts.txt, the concepts about people lie between.
_STRONGEST = 10
_LEAST_PRESENCE = 0.035
_IN_REGION = ("face", "person", "people", "portrait")
_LEAST_IN_REGION = 0.028


@cache
def _people_concepts() -> tuple[np.ndarray, np.ndarray]:
    """Their vectors and biases, less those of the average concept."""
    encoder = AttributeEncoder.shipped()
    names = encoder.names.tolist()
    people = slice(names.index(_FIRST), names.index(_AFTER_LAST))
    return encoder.concepts[people] - encoder.concepts.mean(axis=0), encoder.biases[
        people
    ] - encoder.biases.mean()


def shows_no_one(embedding_codes: bytes) -> bool:
    packed = np.frombuffer(embedding_codes, EMBEDDING_RECORD, count=1)["embedding"]
    concepts, biases = _people_concepts()
    scores = concepts @ AttributeEncoder.shipped().unpacked(packed)[0] - biases
    return bool(np.sort(scores)[-_STRONGEST:].mean() < _LEAST_PRESENCE)


def has_no_person_region(region_codes: bytes) -> bool:
    """Someone small in a large view hardly moves the embedding, but has a region of their own."""
    vectors = RegionEncoder.shipped().vectors(np.frombuffer(region_codes, REGION_RECORD)[0])
    return bool((vectors @ _person_weights()).max() < _LEAST_IN_REGION)


@cache
def _person_weights() -> np.ndarray:
    return (
        RegionEncoder.shipped().concepts[np.isin(AttributeEncoder.shipped().names, _IN_REGION)].mean(axis=0)
    )
