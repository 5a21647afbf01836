"""The analyser that says what is where in a photo: an embedding for each region, and local attributes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysers.declaration import Analyser, version_of
from core.analysers.embedding import EMBEDDING
from core.models.registry import SIGLIP

if TYPE_CHECKING:
    from core.analysers.code_index import CodeIndex
    from core.media.decode import Picture


def _load(model: Path | None) -> Callable[[Picture], bytes]:
    from core.analysers.embedding.shared_network import shared_network
    from core.analysers.regions.encoder import RegionEncoder

    assert model
    network, encoder = shared_network(model), RegionEncoder.shipped()

    def encode(picture: Picture) -> bytes:
        _, output = network.run(picture.image)
        return encoder.record(output.last_tokens, output.token_of_patch).tobytes()

    return encode


def _index() -> CodeIndex:
    from core.analysers.regions.records import INDEX

    return INDEX


REGIONS = Analyser(
    "regions",
    # Raise the number when the code that makes or lays out these codes changes.
    version_of(f"1 {SIGLIP.prepared_version}", "attributes.npz", "regions.npz"),
    _load,
    EMBEDDING.stage,
    model=SIGLIP,
    side=EMBEDDING.side,
    index=_index,
    seconds=0.01,
    stored_bytes=5_400,
)
