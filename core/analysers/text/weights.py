"""Weighs the terms of one photo's text.

A weight depends on that photo alone (log term frequency, L2-normalised, as in Douze et al.). Rarity is
applied to the query, so adding photos never rewrites another photo's rows.
"""

import math
from collections import Counter

from core.analysers.text import StoredText
from core.analysers.text.name_parts import folder_parts, name_parts, year_terms
from core.analysers.text.terms import photo_terms

UNIT_WEIGHT = 127  # A posting has one byte of UTF-8 for it.
MOST_TERMS = 500
_FOLDER_WEIGHT = 0.6  # A folder's name says less of one photo than that photo's own text does.
_PART_WEIGHT = 0.4  # Of a part of a name, which adds nothing to the length of the text.


def term_weights(text: StoredText) -> dict[str, int]:
    weights = {term: _FOLDER_WEIGHT for name in text.folders for term in photo_terms(name)}
    counts = Counter(term for field in (text.name, *text.texts) for term in photo_terms(field))
    weights |= {term: 1 + math.log(count) for term, count in counts.items()}
    # Only filters read the years.
    years = {term: 1 for name in (text.name, *text.folders) for term in year_terms(name)}
    inner = (*name_parts(text.name), *(part for name in text.folders for part in folder_parts(name)))
    parts = {part: _PART_WEIGHT for part in inner if part not in weights}
    kept = [*weights.items(), *parts.items()][: MOST_TERMS - len(years)]
    norm = math.hypot(*(weight for term, weight in kept if term not in parts))
    return {term: max(1, round(UNIT_WEIGHT * weight / norm)) for term, weight in kept} | years
