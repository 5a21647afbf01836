"""The text of a query as the search field shows it."""

from dataclasses import dataclass, field

from core import NO_NAMES, Chip, Parsed, QueryError, Vocabulary, parse


@dataclass(frozen=True)
class QueryText:
    """Filters that are settled show as chips alone; those still in the typed text show as both."""

    committed: str = ""
    typed: str = ""
    vocabulary: Vocabulary = field(default=NO_NAMES, compare=False)

    @classmethod
    def of(cls, text: str, vocabulary: Vocabulary = NO_NAMES) -> "QueryText":
        """Settles the filters of the text, unless moving them would change what it says."""
        old = _parsed(text, vocabulary)
        split = cls("".join(f"{chip.text} " for chip in old.chips), old.description_text, vocabulary)
        new = _parsed(split.text, vocabulary)
        same = [chip.label for chip in new.chips] == [chip.label for chip in old.chips]
        return split if old.chips and same and new.words == old.words else cls("", text, vocabulary)

    @property
    def text(self) -> str:
        return self.committed + self.typed

    @property
    def committed_chips(self) -> list[Chip]:
        return list(_parsed(self.committed, self.vocabulary).chips)

    @property
    def typed_chips(self) -> list[Chip]:
        return [chip for chip in _parsed(self.text, self.vocabulary).chips if chip.end > len(self.committed)]

    @property
    def error(self) -> QueryError | None:
        """Its position counts from the start of what is typed, since that is all the user sees."""
        try:
            parse(self.typed, self.vocabulary)
            parse(self.text, self.vocabulary)
        except QueryError as error:
            return error
        return None


def _parsed(text: str, vocabulary: Vocabulary) -> Parsed:
    try:
        return parse(text, vocabulary)
    except QueryError:
        return Parsed("", (), (), ())
