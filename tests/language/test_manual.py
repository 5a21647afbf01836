import re
from datetime import date
from pathlib import Path

import pytest

from core.query.chips import QueryError
from core.query.parser import parse

PAGE = (Path(__file__).parents[2] / "docs" / "search-language.md").read_text(encoding="utf-8")


def rows(header):
    tables = re.findall(rf"^{re.escape(header)}\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    assert tables
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in "".join(tables).splitlines()]


@pytest.mark.parametrize(("text", "chips", "words"), rows("| Type | Chips | Words |"))
def test_example(text, chips, words, family):
    parsed = parse(text, family, date(2026, 10, 14))  # The page's "today".
    assert (" · ".join(chip.label for chip in parsed.chips), parsed.words) == (chips, words)


@pytest.mark.parametrize(("text", "answer"), rows("| Type | Answer |"))
def test_mistake(text, answer):
    with pytest.raises(QueryError) as caught:
        parse(text)
    assert str(caught.value) == answer
