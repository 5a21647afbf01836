"""English stop words and plurals.

A stemmer would go too far: a photo whose text has every word is a sure match, and a "wedding" is no "wed",
"boxing" no "box" and "parking" no "park".
"""

import re

_STOP_WORDS = """a am an and are as at be been being but by for from had has have he her hers him his i if in
    into is it its me my of on onto or our s she so some than that the their them then there these they this
    those to was we were what when where which while who with you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_IRREGULAR = {
    "children": "child",
    "feet": "foot",
    "geese": "goose",
    "knives": "knife",
    "men": "man",
    "mice": "mouse",
    "news": "news",
    "people": "person",
    "teeth": "tooth",
    "wives": "wife",
    "women": "woman",
}

# The first rule that fits decides. A result need not be a word: "paris" and "bus" lose their s wherever they
# are written, so they still find themselves.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(brownie|collie|cookie|goalie|hippie|hoodie|movie|prairie|selfie|smoothie|zombie)s$", r"\1"),
        (r"(^ache|avalanche|canoe|moustache|mustache|niche|quiche|shoe|^toe)s$", r"\1"),
        (r"^(atla|bu|cactu|campu|canva|circu|iri|len|octopu|walru)s(es)?$", r"\1s"),
        (r"(cal|^el|hal|hoo|lea|loa|scar|shel|wol)ves$", r"\1f"),
        (r"(..)ies$", r"\1y"),
        (r"(ch|sh|ss|.[aeiou]x|^[bf]ox|zz|..o)es$", r"\1"),
        (r"(..[^s])s$", r"\1"),
    ]
]


def singular(word: str) -> str:
    """The same for a lower-case word and its plural."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("s"):
        for pattern, replacement in _RULES:
            if pattern.search(word):
                return pattern.sub(replacement, word)
    return word
