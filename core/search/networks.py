"""The towers that queries run through, each loaded when it is first needed."""

import threading
from functools import lru_cache

import numpy as np

from core.features.model_store import ModelStore
from core.features.network import ImageTower, TextTower
from core.features.vectors import unit


class Networks:
    def __init__(self, model: ModelStore) -> None:
        self._model = model
        self._loading = threading.Lock()
        self._image: ImageTower | None = None
        self._text: TextTower | None = None
        self.embed_text = lru_cache(256)(self._embed_text)

    @property
    def ready(self) -> bool:
        return self._model.ready

    def image_tower(self) -> ImageTower:
        with self._loading:
            self._image = self._image or ImageTower(self._model.prepared)
            return self._image

    def text_tower(self) -> TextTower:
        with self._loading:
            self._text = self._text or TextTower(self._model.prepared)
            return self._text

    def _embed_text(self, text: str) -> np.ndarray:
        embedding = self.text_tower().embed(text)
        if len(text.split()) > 2:
            return embedding
        # A bare word also matches by accident of spelling; with an article, the accidents are others.
        return unit(embedding + self.text_tower().embed(f"a {text}"))
