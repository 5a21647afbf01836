"""Picks, once for each processor, the quickest recipe whose arithmetic is right on it."""

import contextlib
import hashlib
import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy._core._multiarray_umath import __cpu_features__

import resources
from core.errors import LookalikeError
from core.features.model_files import RECIPES

LEAST_COSINE = 0.98  # Right recipes reach 0.99; saturated arithmetic falls far short.


def _processor() -> str:
    """Changes with the instruction set and with the runtime that picks kernels for it."""
    features = sorted(name for name, present in __cpu_features__.items() if present)
    return hashlib.sha256(repr((platform.machine(), features, version("onnxruntime"))).encode()).hexdigest()[
        :16
    ]


def passing_recipe(folder: Path, tower: str, embed_reference: Callable[[str], np.ndarray]) -> str:
    marks = {recipe: folder / f"passed-{tower}-{_processor()}-{recipe}" for recipe in RECIPES}
    for recipe, mark in marks.items():
        if mark.exists():
            return recipe
    with np.load(resources.FOLDER / "reference.npz") as references:
        expected = references[tower]
    for recipe, mark in marks.items():
        if embed_reference(recipe) @ expected >= LEAST_COSINE:
            with contextlib.suppress(OSError):  # A read-only model is checked at each start instead.
                mark.touch()
            return recipe
    raise LookalikeError(
        f"The model in {folder} gives wrong results. Delete that folder to download it again."
    )
