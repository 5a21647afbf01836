"""Predicts a fine score from a coarse one, for photos that have no region codes or were not rescored."""

import numpy as np

_PRIOR_PHOTOS = 10


def expected(guesses: np.ndarray, known_guesses: np.ndarray, known: np.ndarray, spread: float) -> np.ndarray:
    """Corrects `guesses` by how far the guesses were out for the photos whose scores are `known`.

    So a photo counts as much as its like do on average, and is neither favoured nor punished. The correction
    is a ridge regression. `spread` is a clear difference between two guesses.
    """
    if not len(known):
        return guesses
    errors, centre = known - known_guesses, known_guesses.mean()
    offsets = known_guesses - centre
    slope = max(offsets @ errors / (offsets @ offsets + _PRIOR_PHOTOS * spread**2), -0.9)
    return guesses + errors.sum() / (len(known) + 1) + slope * (guesses - centre)
