import sys
import time
from datetime import datetime

import pytest

from core.media.metadata.combine import read_metadata
from core.scanning.walk import walk
from tests.photos.samples import (
    encode,
    scene,
)

NOON = datetime(2019, 5, 12, 12, 30, 5)
TAKEN = {0x9003: "2019:05:12 12:30:05"}
TAKEOUT = {
    "title": "a.jpg",
    "description": "Tram 28",
    "photoTakenTime": {"timestamp": "1557660605"},  # 11:30:05 UTC.
    "geoData": {"latitude": 0.0, "longitude": 0.0},
    "geoDataExif": {"latitude": 38.71, "longitude": -9.14},
    "people": [{"name": "Inês"}],
}


def jpeg(**options):
    return encode(scene(16, 16), **options)


@pytest.fixture
def read(tmp_path):
    """The metadata of the one photo that these files make."""

    def read(files):
        for name, content in (files if isinstance(files, dict) else {"a.jpg": files}).items():
            (tmp_path / name).write_bytes(content)
        [found] = next(walk(tmp_path)).photos
        return read_metadata(tmp_path / found.path, [tmp_path / name for name, *_ in found.candidates])

    return read


@pytest.fixture
def far_east():
    if sys.platform == "win32":
        pytest.skip("the zone can't be changed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "XXX-13")
        time.tzset()
        yield
    time.tzset()
