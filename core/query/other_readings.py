"""Offers the other meanings of a word that can be a name, a date or a thing."""

from collections.abc import Iterator, Sequence
from datetime import date

from core.analysers.text.english import singular
from core.query.chips import Alternative
from core.query.conditions import whole_date
from core.query.dates import is_calendar_word
from core.query.filters import Filter
from core.query.languages import entries
from core.query.names import field_condition, is_also_a_word
from core.query.tokens import CONNECTIVES, Token, bare, escaped, replaced
from core.query.vocabulary import KINDS, Vocabulary, name_key

_MOST = 3


def other_readings(
    text: str, tokens: Sequence[Token], vocabulary: Vocabulary, today: date
) -> tuple[Alternative, ...]:
    found = (
        Alternative(label, replaced(text, token.start, token.end, instead))
        for token in tokens
        for label, instead in _readings(token, vocabulary, today)
    )
    return tuple(found)[:_MOST]


def namesakes(words: Sequence[Token], vocabulary: Vocabulary) -> tuple[Filter, ...]:
    """The people and places that are called like a thing in the description."""
    keys = {form for token in words for form in (name_key(token.word), singular(name_key(token.word)))}
    names = (name for key in sorted(keys) for name in vocabulary.named(key) if is_also_a_word(key))
    return tuple(name.filter for name in names if name.kind in ("person", "place"))


def _readings(token: Token, vocabulary: Vocabulary, today: date) -> Iterator[tuple[str, str]]:
    current = token.condition
    if current and current.kind not in (*KINDS, "date"):
        return
    typed = current.words if current else bare(token.text)
    if current and current.kind == "date":
        if not current.text.startswith("date:"):
            return
        typed = typed.split()[-1]  # Without its "in".
    if name_key(typed) in entries(*CONNECTIVES):
        return
    conditions = [field_condition(kind, typed, vocabulary) for kind in KINDS if vocabulary.named(typed, kind)]
    if is_calendar_word(name_key(typed)) and (when := whole_date(typed, vocabulary, today)):
        conditions.append(when)
    for other in conditions:
        if not current or other.kind != current.kind:
            yield (f"Date: {other.label}" if other.kind == "date" else other.label), other.text
    if current and conditions and is_also_a_word(typed):
        yield f"“{current.words}” in the picture", escaped(current.words)
