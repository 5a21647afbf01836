"""Reads dates, and ranges of them, as people type them."""

import calendar
import re
from datetime import date
from typing import NamedTuple

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {"sept": 9} | {
    spelling: number for number, name in enumerate(_MONTHS, 1) for spelling in (name, name[:3])
}
_LEADS = "in|on|during|from|since|after|before|until"  # These belong to the date after them.

_YEAR = r"(?:18|19|20)[0-9]{2}"
_NUMBER = r"(?:0[1-9]|00|[1-9][0-9]?)"  # Not a lone 0, which is on its way to becoming 05.
_DAY = r"(?:0?[1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?"
_MONTH = rf"(?a:{'|'.join(_MONTH_NUMBERS)})\.?"
_DATE = "|".join(
    [
        rf"{_DAY}\.?\s+(?:of\s+)?{_MONTH},?\s+{_YEAR}",
        rf"{_MONTH}\s+{_DAY},?\s+{_YEAR}",
        rf"{_MONTH},?\s+(?:of\s+)?{_YEAR}",
        rf"{_YEAR}[-/.]{_NUMBER}[-/.]{_NUMBER}",
        rf"{_YEAR}[-/]{_NUMBER}",
        rf"{_NUMBER}[-/.]{_NUMBER}[-/.]{_YEAR}",
        rf"(?:0?[1-9]|1[0-2])/{_YEAR}",
        _YEAR,
    ]
)
_EXPRESSION = re.compile(
    rf"""
    (?: \.\.(?P<until>{_DATE})
      | (?:(?P<lead>(?a:{_LEADS})|(?P<between>(?a:between)))\s+)?
        (?P<first>{_DATE})
        (?: (?:\.\.|[-–]|\s+(?(between)and|(?:\.\.|[-–]|to|until))\s+)(?P<last>{_DATE})
          | (?(between)(?!))(?P<open>\.\.(?!\.))? )
    )
    (?!\.\.[^.])[.,;!?]*(?!\S)
    """,
    re.VERBOSE | re.IGNORECASE,
)


class DateError(ValueError):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


class Period(NamedTuple):
    """Both days are included. None is an open end."""

    first: date | None
    last: date | None
    label: str


class _Date(NamedTuple):
    first: date
    last: date
    label: str


def read_period(text: str, start: int) -> tuple[Period, int] | None:
    """The period that begins at `start`, and where it ends in the text."""
    match = _EXPRESSION.match(text, start)
    if match is None:
        return None
    if match["until"]:
        until = _date(match, "until")
        return Period(None, until.last, f"Until {until.label}"), match.end()
    if match["last"]:
        first, last = _date(match, "first"), _date(match, "last")
        if last.last < first.first:
            raise DateError(f"{last.label} comes before {first.label}", match.start("last"))
        return Period(first.first, last.last, f"{first.label} – {last.label}"), match.end()
    if not match["open"] and match["first"].isdecimal() and not _is_likely_year(int(match["first"])):
        return None
    lead = "since" if match["open"] else (match["lead"] or "").lower()
    return _led_period(lead, _date(match, "first")), match.end()


def _is_likely_year(number: int) -> bool:
    """Alone, 1850 and 2077 are more likely a file's number or a name."""
    return 1900 <= number <= date.today().year + 1


def _led_period(lead: str, when: _Date) -> Period:
    label = f"{lead.capitalize()} {when.label}"
    match lead:
        case "since":
            return Period(when.first, None, label)
        case "after":
            return Period(date.fromordinal(when.last.toordinal() + 1), None, label)
        case "until":
            return Period(None, when.last, label)
        case "before":
            return Period(None, date.fromordinal(when.first.toordinal() - 1), label)
    return Period(*when)


def _date(match: re.Match[str], group: str) -> _Date:
    typed = match[group]
    try:
        return _calendar_date(*_year_month_day(typed))
    except ValueError as error:
        raise DateError(f"{typed} {error}", match.start(group)) from None


def _year_month_day(typed: str) -> list[int]:
    numbers = [int(number) for number in re.findall("[0-9]+", typed)]
    months = [_MONTH_NUMBERS[word] for word in re.findall("[a-z]+", typed.lower()) if word in _MONTH_NUMBERS]
    if months:
        return [numbers[-1], months[0], *numbers[:-1]]
    if numbers[0] > 99 or len(numbers) == 2:
        return numbers if numbers[0] > 99 else numbers[::-1]
    day, month, year = numbers
    if month > 12:
        return [year, day, month]
    if day <= 12 and day != month and "." not in typed:  # With dots, the day comes first everywhere.
        raise ValueError(
            f"could be {year}-{month:02}-{day:02} or {year}-{day:02}-{month:02}: write one of these"
        )
    return [year, month, day]


def _calendar_date(year: int, month: int | None = None, day: int | None = None) -> _Date:
    if month is None:
        return _Date(date(year, 1, 1), date(year, 12, 31), str(year))
    if day is None and 12 < month == (year + 1) % 100:  # A season, such as 2019-20.
        return _Date(date(year, 1, 1), date(year + 1, 12, 31), f"{year} – {year + 1}")
    if not 1 <= month <= 12:
        raise ValueError(f"is not a date: there is no month {month}")
    name = f"{_MONTHS[month - 1].capitalize()} {year}"
    days = calendar.monthrange(year, month)[1]
    if day is None:
        return _Date(date(year, month, 1), date(year, month, days), name)
    if not 1 <= day <= days:
        raise ValueError(f"is not a date: {name} has {days} days")
    return _Date(date(year, month, day), date(year, month, day), f"{day} {name}")
