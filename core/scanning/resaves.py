"""Tells a photo that was edited in place from another picture that has only taken its name."""

import cv2
import numpy as np

_SIDE = 64
_CROPS = (1, 0.9, 0.8, 0.7, 0.6, 0.5)  # The shares of the old picture that the new one may show.
_LEAST_CORRELATION = 0.7
_BLANK = 1.0  # A picture whose detail varies by less than this, in grey levels, tells nothing.


def may_be_edit_of(old_thumbnail: bytes, new_thumbnail: bytes) -> bool:
    """Allows for new colours, turns, mirroring and crops. Where nothing can be told, it says yes."""
    old, new = (
        cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
        for jpeg in (old_thumbnail, new_thumbnail)
    )
    if old is None or new is None:
        return True
    whole = _detail(old, _SIDE / max(old.shape))
    for turned in (np.rot90(side, turns) for side in (new, new[:, ::-1]) for turns in range(4)):
        fitting = min(np.divide(whole.shape, turned.shape))
        for share in _CROPS:
            part = _detail(turned, share * fitting)[: whole.shape[0], : whole.shape[1]]
            if min(whole.std(), part.std()) < _BLANK:
                return True
            if cv2.matchTemplate(whole, part, cv2.TM_CCOEFF_NORMED).max() >= _LEAST_CORRELATION:
                return True
    return False


def _detail(grey: np.ndarray, scale: float) -> np.ndarray:
    """Scaled, and without the broad shading that unrelated photos share, such as a sky."""
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    small = cv2.resize(grey.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (0, 0), 0.8) - cv2.GaussianBlur(small, (0, 0), 3)
