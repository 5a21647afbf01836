"""Rewrites text that was saved in version 1 of the language, so that it asks for the same photos.

In version 1 the only conditions were quotes, six fields, a minus sign, and English dates with a year. All
else was words, among which taught concepts were recognised.
"""

import re

from core.query.chips import QueryError
from core.query.fields import FIELD, field_filter
from core.query.parser import PHRASE, parse
from core.query.tokens import ESCAPE
from core.query.vocabulary import Vocabulary

_FIELDS = ("folder", "camera", "tag", "type", "rating", "size")
_YEAR, _NUMBER = r"(?:18|19|20)[0-9]{2}", r"(?:0[1-9]|00|[1-9][0-9]?)"
_DAY = r"(?:0?[1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?"
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?"
)
_DATE = (
    rf"(?:{_DAY}\.?\s+(?:of\s+)?{_MONTH},?\s+{_YEAR}|{_MONTH}\s+{_DAY},?\s+{_YEAR}|{_MONTH},?\s+(?:of\s+)?{_YEAR}"
    rf"|{_YEAR}[-/.]{_NUMBER}[-/.]{_NUMBER}|{_YEAR}[-/]{_NUMBER}|{_NUMBER}[-/.]{_NUMBER}[-/.]{_YEAR}"
    rf"|(?:0?[1-9]|1[0-2])/{_YEAR}|{_YEAR})"
)
_DATES = re.compile(
    rf"(?:\.\.{_DATE}|between\s+{_DATE}\s+and\s+{_DATE}|(?:(?:in|on|during|from|since|after|before|until)\s+)?{_DATE}"
    rf"(?:(?:\.\.|[-–]|\s+(?:\.\.|[-–]|to|until)\s+){_DATE}|\.\.(?!\.))?)(?!\.\.[^.])[.,;!?]*(?!\S)",
    re.IGNORECASE,
)


def from_version_1(text: str, vocabulary: Vocabulary) -> str:
    """The text itself if it still means the same, or else its conditions and then its escaped words."""
    conditions, words = _split(text)
    concepts = Vocabulary(name for name in vocabulary.names if name.kind == "concept")
    conditions += _take_concepts(words, concepts)
    all_escaped = " ".join([*conditions, *(ESCAPE + word for word in words)])
    first_escaped = " ".join([*conditions, ESCAPE + " ".join(words)])  # Enough to keep the "a" of "a dog".

    def meaning(written: str) -> object:
        parsed = parse(written, vocabulary)
        return parsed.words, parsed.without, parsed.concepts, set(parsed.filters)

    try:
        return next(one for one in (text, first_escaped, all_escaped) if meaning(one) == meaning(all_escaped))
    except QueryError:
        return all_escaped  # Its own mistakes show when it is run, and its words can't be any.


def _split(text: str) -> tuple[list[str], list[str]]:
    conditions, words, position = [], [], 0
    while run := re.compile(r"\S+").search(text, position):
        start = run.start() + run[0].startswith("-")
        field = FIELD.match(text, start)
        field = field if field and field["name"].lower() in _FIELDS else None
        match = PHRASE.match(text, start) or field or _DATES.match(text, start)
        position = (match or run).end()
        if match:
            conditions.append(text[run.start() : position])
        elif re.match(r"-[^\W\d_]", run[0]):
            conditions.append(f"-{ESCAPE}{run[0][1:]}")
        else:
            words.append(run[0].removeprefix(ESCAPE))
    return conditions, words


def _take_concepts(words: list[str], concepts: Vocabulary) -> list[str]:
    """Removes the names of taught concepts from the words, and gives them as conditions."""
    found = []
    for name in sorted((name.label for name in concepts.names), key=len, reverse=True):
        count = len(name.split())
        for start in range(len(words)):
            if any(one.label == name for one in concepts.named(" ".join(words[start : start + count]))):
                del words[start : start + count]
                found.append(field_filter("concept", name))
                break
    return found
