import pytest

from benchmarks.released_library import unpack_format_2
from tests.library.conftest import spy  # noqa: F401


@pytest.fixture
def top(tmp_path):
    return unpack_format_2(tmp_path)


@pytest.fixture
def album(top):
    return top / "home"
