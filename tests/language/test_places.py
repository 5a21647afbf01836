import math

import pytest

from core.media.metadata.places import describe_place, place_kind, place_label, place_names

MUNICH = 48.1374, 11.5755
NO_POSITION = None, None


def names_of(position, typed=()):
    return {name for key in describe_place(*position, typed)[1] for name in place_names(key)}


@pytest.mark.parametrize(
    ("latitude", "longitude", "expected"),
    [
        (38.6916, -9.2160, "Lisbon, Portugal"),  # Belém, a district.
        (38.7970, -9.3900, "Sintra, Portugal"),
        (48.8584, 2.2945, "Paris, France"),
        (48.8049, 2.1204, "Versailles, France"),
        (40.6500, -73.9500, "New York City, New York, United States"),  # Brooklyn.
        (40.7280, -74.0700, "Jersey City, New Jersey, United States"),
        (35.6595, 139.7005, "Tokyo, Japan"),  # Shibuya.
        (-23.5505, -46.6333, "São Paulo, Brazil"),
        (45.9900, 7.7400, "Zermatt, Switzerland"),  # On the mountain above it.
        (1.2830, 103.8600, "Singapore"),
        (44.4600, -110.8300, "Wyoming, United States"),  # Yellowstone. The nearest town is in Montana.
    ],
)
def test_the_text_for_a_position(latitude, longitude, expected):
    assert describe_place(latitude, longitude)[0] == expected


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        (MUNICH, {"Munich", "München", "Múnich", "Bavaria", "Bayern", "Bavière", "Germany", "Alemania"}),
        ((50.2110, -5.4800), {"Cornwall", "England", "Inglaterra", "UK", "Großbritannien"}),
        ((37.7793, -122.4193), {"San Francisco", "California", "Kalifornien", "USA", "États-Unis"}),
        ((37.3861, -5.9926), {"Seville", "Sevilla", "Séville", "Andalusia", "España"}),
        ((35.6595, 139.7005), {"Tokyo", "Tokio", "東京", "日本"}),
        ((40.6500, -73.9500), {"Brooklyn", "New York", "NYC"}),
        ((51.4700, -0.4543), {"London", "Londres"}),  # Heathrow.
        ((55.9486, -3.1999), {"Scotland", "Schottland", "Escocia"}),
        ((-16.8, 179.99), {"Fiji"}),
        ((-16.8, -179.99), {"Fiji"}),
    ],
)
def test_a_position_is_in_every_place_around_it_by_all_their_names(position, expected):
    assert expected <= names_of(position)


@pytest.mark.parametrize(
    ("position", "junk"),
    [(MUNICH, {"MUC", "Minga", "DE", "BY"}), ((33.7879, -117.9531), {"US", "CA", "Orange", "Golden State"})],
)
def test_codes_and_nicknames_are_no_names(position, junk):
    assert not junk & names_of(position)


def test_keys_run_from_town_to_country_and_can_be_read_alone():
    keys = describe_place(*MUNICH)[1]
    assert keys[0] == "town:2867714:Munich"
    assert [place_kind(key) for key in keys] == ["town", "county", "region", "country"]
    assert [place_label(key) for key in keys] == ["Munich", "Upper Bavaria", "Bavaria", "Germany"]


def test_keys_from_other_releases_keep_their_names():
    assert {"Old name", "München"} <= set(place_names("town:2867714:Old name"))
    assert place_names("town:999999999:Gone") == ("Gone",)


@pytest.mark.parametrize(
    ("typed", "text", "labels"),
    [
        (("", "", "", "Italien"), "Italien", {"Italy"}),
        (("", "Rom", "", "Italien"), "Rom, Italien", {"Rome", "Lazio", "Italy"}),
        (("", "munchen", "", ""), "munchen, Germany", {"Munich", "Bavaria", "Germany"}),
        (("", "Paris", "TX", "USA"), "Paris, TX, USA", {"Paris", "Texas", "United States"}),
        (("", "Perth", "WA", ""), "Perth, WA, Australia", {"Perth", "Western Australia"}),
        (
            ("", "St. Ives", "Cornwall", "England"),
            "St. Ives, Cornwall, England",
            {"St Ives", "United Kingdom"},
        ),
        (("", "Toskana", "", ""), "Toskana, Italy", {"Tuscany", "Italy"}),
    ],
)
def test_typed_names_get_the_gazetteers_keys(typed, text, labels):
    shown, keys = describe_place(None, None, typed)
    assert shown == text
    assert labels <= {place_label(key) for key in keys}
    assert "typed" not in map(place_kind, keys)


@pytest.mark.parametrize("city", ["Springfield", "Home", "Gran's: the old house"])
def test_an_unknown_or_doubtful_town_is_not_guessed(city):
    text, (key,) = describe_place(None, None, ("", city, "", ""))
    assert (text, place_kind(key), place_names(key)) == (city, "typed", (city,))


def test_a_typed_location_adds_to_the_position():
    text, keys = describe_place(*MUNICH, ("Garden", "", "", ""))
    assert text == "Garden, Munich, Germany"
    assert keys == ("typed::Garden", *describe_place(*MUNICH)[1])


def test_the_position_settles_which_namesake_was_typed():
    assert "France" not in names_of((33.66, -95.55), ("", "Paris", "", ""))


@pytest.mark.parametrize(
    "position", [NO_POSITION, (0, 0), (30, -40), (-40, -130), (90, 0), (91, 0), (48.8, 362), (math.nan, 2)]
)
def test_the_open_sea_and_nonsense_have_no_name(position):
    assert describe_place(*position) == ("", ())
