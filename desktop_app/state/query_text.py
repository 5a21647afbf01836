"""The text of a query as the search field shows it."""

from dataclasses import dataclass

from core import Chip, QueryError, parse, remove_chip


@dataclass(frozen=True)
class QueryText:
    """`committed` holds the filters that show only as chips. `typed` is the text in the line edit."""

    committed: str = ""
    typed: str = ""

    @classmethod
    def of(cls, text: str) -> "QueryText":
        """Moves the text's filters into `committed`, unless that would change its meaning."""
        chips = _chips(text)
        split = cls("".join(f"{text[chip.start : chip.end]} " for chip in chips), without_filters(text))
        same = [chip.label for chip in _chips(split.text)] == [chip.label for chip in chips]
        return split if chips and same else cls(typed=text)

    @property
    def text(self) -> str:
        return self.committed + self.typed

    @property
    def committed_chips(self) -> list[Chip]:
        return _chips(self.committed)

    @property
    def typed_chips(self) -> list[Chip]:
        return [chip for chip in _chips(self.text) if chip.end > len(self.committed)]

    @property
    def error(self) -> QueryError | None:
        """The parse error, if any. Its position is relative to `typed`, which is all that the user sees."""
        try:
            parse(self.typed)
            parse(self.text)
        except QueryError as error:
            return error
        return None


def without_filters(text: str) -> str:
    for chip in reversed(_chips(text)):
        text = remove_chip(text, chip)
    return text.strip()


def _chips(text: str) -> list[Chip]:
    try:
        return sorted(parse(text).chips, key=lambda chip: chip.start)
    except QueryError:
        return []
