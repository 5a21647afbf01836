"""The model, as the app prepares it and as it is published."""

import tempfile
from pathlib import Path

from core.engine import Engine
from core.models.registry import SIGLIP
from core.models.store import ModelStore


def fetched_model() -> ModelStore:
    with tempfile.TemporaryDirectory() as library, Engine(Path(library)) as engine:
        engine.model.fetch()
        return engine.model


def model_source(given: Path | None) -> Path:
    from huggingface_hub import snapshot_download

    return given or Path(snapshot_download(SIGLIP.repository, revision=SIGLIP.revision))
