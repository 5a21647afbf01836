import numpy as np
import pytest

from core.comparison.overlay import overlay


@pytest.mark.parametrize("shape", [(1, 900), (900, 1), (2, 900), (1, 1)])
@pytest.mark.parametrize("zoom", [0.1, 1, 10])
def test_a_sliver_is_no_copy_of_anything(shape, zoom):
    random = np.random.default_rng(0)
    sliver, photo = (random.integers(0, 256, size, np.uint8) for size in (shape, (300, 400)))
    for pair in ((sliver, photo), (photo, sliver)):
        assert not overlay(*pair, np.eye(2, 3) * zoom).same_picture
