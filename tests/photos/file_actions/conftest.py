import os
import zlib

import pytest

from tests.photos.samples import dng, encode, scene, xmp


@pytest.fixture
def album(tmp_path):
    (tmp_path / "album").mkdir()
    return tmp_path / "album"


@pytest.fixture
def files(offline_engine):
    return offline_engine.files


@pytest.fixture
def index(offline_engine, album):
    """Makes the named files, indexes the album, and gives the ids of those that are photos."""

    def index(*names):
        for name in names:
            path = album / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(path):
                picture = encode(scene(64 + zlib.crc32(os.fsencode(path.name)) % 64, 64))
                path.write_bytes(
                    {".dng": dng(), ".xmp": xmp(), ".mov": b"film", ".mp": b"film", ".json": b"{}"}.get(
                        path.suffix.lower(), picture
                    )
                )
                os.utime(path, (1e9, 1e9))  # A fresh file may still be being copied, and would be waited for.
        offline_engine.folders.add(album)
        offline_engine.indexer.run(quick=True, workers=1)
        photos = {name: offline_engine.photos.find(album / name) for name in names}
        return [photo.id for name, photo in photos.items() if photo.path == album / name]

    return index


def names(paths):
    return sorted(path.name for path in paths)
