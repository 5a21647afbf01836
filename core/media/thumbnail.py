"""The small picture that the library keeps of each photo."""

from io import BytesIO

from PIL import Image

LONG_SIDE = 400
MAX_BYTES = 20_000
_QUALITIES = (75, 60, 45, 30)


def thumbnail(image: Image.Image) -> bytes:
    """A JPEG of at most MAX_BYTES. For a detailed picture, quality is lowered first and then size."""
    side = min(LONG_SIDE, max(image.size))
    while True:
        scale = side / max(image.size)
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        small = image.resize(size, Image.Resampling.HAMMING, reducing_gap=2)
        for quality in _QUALITIES:
            jpeg = BytesIO()
            small.save(jpeg, "JPEG", quality=quality, optimize=True, comment=b"")
            if jpeg.tell() <= MAX_BYTES:
                return jpeg.getvalue()
        side = side * 3 // 4
