import io

import pytest

from core.query.query import Example, Query


@pytest.fixture
def like():
    """Makes a query of a picture, as if it were pasted."""

    def query(image, box=None, **options):
        file = io.BytesIO()
        image.convert("RGB").save(file, "JPEG", quality=85)
        return Query(like=(Example(file.getvalue(), box),), **options)

    return query


@pytest.fixture
def sure():
    """The paths of a query's sure matches."""

    def paths(engine, query):
        results = engine.searcher.search(query)
        return engine.photos.paths(results.ids[: results.sure])

    return paths
