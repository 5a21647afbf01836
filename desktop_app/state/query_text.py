"""The text of a query as the search field shows it."""

from dataclasses import dataclass

from core import Chip, QueryError, parse, remove_chip


@dataclass(frozen=True)
class QueryText:
    """Filters that are settled show as chips alone; those still in the typed text show as both."""

    committed: str = ""
    typed: str = ""

    @classmethod
    def of(cls, text: str) -> "QueryText":
        """Settles the filters of the text, unless moving them would change what it says."""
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
        """Its position counts from the start of what is typed, since that is all the user sees."""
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
