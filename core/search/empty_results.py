"""Says which part of a query left it without a match."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from core.query.chips import Parsed
from core.query.parser import remove_chip
from core.query.query import Query
from core.query.tokens import without_possessive
from core.search.results import Obstacle, Results

_MOST_TRIED = 6


def find_obstacle(
    query: Query, parsed: Parsed, unknown: list[str], search: Callable[[Query], Results]
) -> Obstacle | None:
    """None if the conditions are not at fault, and the description simply fits no photo."""

    def matches(text: str) -> int:
        return search(replace(query, text=text)).sure

    chips = parsed.chips[::-1][:_MOST_TRIED]  # What was typed last is the likeliest to be at fault.

    def obstacles() -> Iterator[Obstacle]:
        for words in unknown:
            if not search(Query(f'"{words}"')).sure:
                kept = [
                    word
                    for word in parsed.description_text.split()
                    if without_possessive(word) not in words.split()
                ]
                text = " ".join([*(chip.text for chip in parsed.chips), *kept])
                yield Obstacle(words, True, text, matches(text))
        for chip in chips:
            if not search(Query(chip.text)).sure:
                yield Obstacle(chip.label, False, text := remove_chip(query.text, chip), matches(text))
        for chip in chips:
            if count := matches(text := remove_chip(query.text, chip)):
                yield Obstacle(chip.label, False, text, count)

    return next(obstacles(), None)
