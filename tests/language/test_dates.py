"""Which photos a date finds. The manual's tables, which test_manual.py runs, show how dates are read."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.query.parser import parse

TODAY = date(2026, 10, 14)  # A Wednesday.


def found(shelf, text, ids, today=TODAY):
    allowed = shelf.allowed(text, today)
    return " ".join(name for name, photo in ids.items() if photo in allowed)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("today", "2026-10-14", "2026-10-14"),
        ("gestern", "2026-10-13", "2026-10-13"),
        ("last week", "2026-10-05", "2026-10-11"),
        ("last weekend", "2026-10-10", "2026-10-11"),
        ("in the last 10 days", "2026-10-04", "2026-10-14"),
        ("el mes pasado", "2026-09-01", "2026-09-30"),
        ("il y a trois ans", "2023-01-01", "2023-12-31"),
        ("last summer", "2026-06-01", "2026-08-31"),
        ("last autumn", "2025-09-01", "2025-11-30"),
        ("this autumn", "2026-09-01", "2026-11-30"),
        ("two winters ago", "2024-12-01", "2025-02-28"),
        ("winter 2019/20", "2019-12-01", "2020-02-29"),
        ("last October", "2025-10-01", "2025-10-31"),
        ("last Christmas", "2025-12-24", "2025-12-26"),
        ("New Year 2020", "2019-12-31", "2020-01-01"),
        ("Ostern 2024", "2024-03-29", "2024-04-01"),
        ("late 2019", "2019-09-01", "2019-12-31"),
        ("Mitte Mai 2019", "2019-05-11", "2019-05-20"),
        ("vom 3. bis 10. August 2015", "2015-08-03", "2015-08-10"),
        ("10-14 May 2019", "2019-05-10", "2019-05-14"),
        ("the eighties", "1980-01-01", "1989-12-31"),
        ("November to February 2020", "2019-11-01", "2020-02-29"),
        ("du 3 mai 2019 au 1er juin 2019", "2019-05-03", "2019-06-01"),
    ],
)
def test_the_first_and_last_second_count_and_their_neighbours_do_not(shelf, text, first, last):
    start, end = date.fromisoformat(first).toordinal(), date.fromisoformat(last).toordinal()
    times = [(start - 1, "23:59:59"), (start, "00:00:00"), (end, "23:59:59"), (end + 1, "00:00:00")]
    ids = [
        shelf.add(f"top/{n}.jpg", taken=f"{date.fromordinal(day)}T{time}")
        for n, (day, time) in enumerate(times)
    ]
    assert shelf.allowed(text, TODAY) == ids[1:3]


def test_what_comes_each_year(shelf):
    times = {"eve": "1999-12-31T20", "night": "2000-01-01T00", "noon": "2021-01-01T12"}
    times |= {
        "easter": "2008-03-23T12",
        "late": "2019-04-21T12",
        "leap": "2020-02-29T12",
        "28": "2021-02-28T12",
    }
    ids = {name: shelf.add(f"top/{n}.jpg", taken=f"{at}:00:00") for n, (name, at) in enumerate(times.items())}
    for text, names in {
        "New Year": "eve night noon",
        "Silvester": "eve night",
        "Easter": "easter late",
        "in february": "leap 28",
        "29 February": "leap",
        "winter": "eve night noon leap 28",
        "winter 2021": "noon 28",
        "from December to January": "eve night noon",
    }.items():
        assert found(shelf, text, ids) == names, text


def test_seasons_follow_each_photos_hemisphere_and_otherwise_the_librarys(shelf):
    ids = {
        "oslo": shelf.add("top/a.jpg", taken="2026-07-01T12:00:00", latitude=60),
        "july": shelf.add("top/b.jpg", taken="2026-07-01T12:00:00"),
        "perth": shelf.add("top/c.jpg", taken="2026-01-10T12:00:00", latitude=-32),
        "january": shelf.add("top/d.jpg", taken="2026-01-10T12:00:00"),
    }
    for text in ("summer", "summer 2026", "last summer"):
        assert found(shelf, text, ids) == "oslo july perth"
    ids["hobart"] = shelf.add("top/e.jpg", taken="2026-07-01T12:00:00", latitude=-43)
    assert found(shelf, "summer", ids) == "oslo perth january"


def test_a_rough_date_meets_only_a_condition_that_covers_all_of_it(shelf):
    ids = {
        precision: shelf.add(f"top/{precision}.jpg", taken="1974-01-01T00:00:00", taken_precision=precision)
        for precision in ("year", "month", "day")
    }
    for names, texts in {
        "year month day": ("1974", "the 70s", "before 1975", "since 1974"),
        "month day": ("January 1974", "in January", "winter", "winter 1974", "before June 1974"),
        "day": ("1 January 1974", "on 1 January", "New Year", "..1974-01-20"),
        "": ("June 1974", "since 2 January 1974"),
    }.items():
        assert [found(shelf, text, ids) for text in texts] == [names] * len(texts)


def test_a_year_or_a_holiday_also_finds_what_is_named_for_it(shelf):
    ids = {
        "taken": shelf.add("top/a.jpg", taken="2015-03-01T00:00:00"),
        "folder": shelf.add("top/Christmas 2015/b.jpg"),
        "counter": shelf.add("top/IMG_2015.jpg"),
        "caption": shelf.add("top/c.jpg", caption="Born in 2015"),
        "compound": shelf.add("top/Sommerurlaub.jpg"),
        "town": shelf.add("top/d.jpg", place="Sommer Hill", place_keys=["typed::Sommer Hill"]),
    }
    assert found(shelf, "2015", ids) == "taken folder counter"
    assert found(shelf, "photos from 2015", ids) == "taken folder"
    assert found(shelf, "2015..2016", ids) == found(shelf, "March 2015", ids) == "taken"
    assert (found(shelf, "Christmas 2015", ids), found(shelf, "Christmas 2016", ids)) == ("folder", "")
    assert found(shelf, "Sommer", ids) == "compound"


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.dates(date(2020, 1, 1), date(2060, 1, 1)))
def test_relative_dates_work_on_any_day(today):
    for text in (
        "this winter",
        "last Easter",
        "last month",
        "150 years ago",
        "this weekend",
        "since Christmas",
    ):
        assert len(parse(text, today=today).chips) == 1
