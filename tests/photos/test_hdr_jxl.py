"""HDR JPEG XL looks as HDR HEIC does.

The samples hold four patches of 8 × 8 pixels. They were made from a 16-bit PPM or PGM with
`cjxl -d 0 -x color_space=RGB_D65_202_Rel_PeQ`, and likewise for the other colour spaces.
"""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from core.media.colour_space import HLG, PQ
from core.media.decode import decode

PATCHES = np.array([[(60, 60, 60), (148, 148, 148), (200, 200, 200), (150, 110, 90)]], np.uint8)
CONTAINER = "AAAADEpYTCANCocKAAAAFGZ0eXBqeGwgAAAAAGp4bCAAAAAJanhsbAoAAAB"
COLOUR = "AgEAyABLGJOOg4MAOOvuYgzGxUjdBYIAqL0uABBAxMNhYa23BJCRT5C9LBR0gjwtUJCOQMADAQ=="
SAMPLES = {
    (9, PQ): "QanhsY/8KAYaAH4A8esThAAAAABAI" + COLOUR,
    (9, HLG): "QanhsY/8KAYaAH4A8A4EeAwAAAEAI" + COLOUR,
    (12, PQ): "QanhsY/8KAYaAH4BMesThAAAAABAI" + COLOUR,
    (1, PQ): "DanhsY/8KAYaAH6DoEYcDAAAAQAgCAQCYAEsYixUAnEleDI6LMfIuAARA5U0CgAIiHg4LA7wngIz0eUdzDfQU",
    (1, HLG): "EanhsY/8KAYaAH6AMBHoMAAAAAAEIAgEAmABLGIsVAJxJXgyOizHyLgAEQOVNAoACIh4OCwO8J4CM9HlHcw30FA==",
}


@pytest.mark.parametrize(("primaries", "transfer"), SAMPLES)
def test_it_is_tone_mapped_as_heic_is(primaries, transfer):
    patches = PATCHES[..., [0, 0, 0]] if primaries == 1 else PATCHES  # Those samples are grey.
    pillow_heif.from_pillow(Image.fromarray(patches.repeat(8, 0).repeat(8, 1))).save(
        heic := BytesIO(),
        quality=-1,
        chroma=444,
        matrix_coefficients=0,
        color_primaries=primaries,
        transfer_characteristics=transfer,
    )
    jxl = decode(b64decode(CONTAINER + SAMPLES[primaries, transfer]))
    assert np.array_equal(jxl.image, decode(heic.getvalue()).image)
    assert jxl.image.getpixel((12, 4)) != (148, 148, 148)
