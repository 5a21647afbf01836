"""Reads the trained statistics in resources/: each file holds the arrays of one encoder."""

import dataclasses
import typing
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Self

import numpy as np

import resources


def arrays_of(encoder: Any, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for field in dataclasses.fields(encoder):
        value = getattr(encoder, field.name)
        if dataclasses.is_dataclass(value):
            yield from arrays_of(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, np.asarray(value)


def _assemble(kind: Any, arrays: Mapping[str, np.ndarray], name: str = "") -> Any:
    if not dataclasses.is_dataclass(kind):
        array = arrays[name]
        return array.astype(np.float32) if array.dtype.kind == "f" else array
    parts = [
        _assemble(part.type, arrays, f"{name}.{part.name}".lstrip(".")) for part in dataclasses.fields(kind)
    ]
    return typing.cast(type, kind)(*parts)


@cache
def _load(kind: type, file: str) -> Any:
    with np.load(resources.FOLDER / file) as arrays:
        return _assemble(kind, arrays)


class Trained:
    """A dataclass of arrays, and of dataclasses of arrays, that ships as one file."""

    FILE = ""

    @classmethod
    def shipped(cls) -> Self:
        return _load(typing.cast(type, cls), cls.FILE)
