import math

import pytest

from core.media.metadata.places import place_name


@pytest.mark.parametrize(
    ("latitude", "longitude", "expected"),
    [
        (38.6916, -9.2160, "Lisbon, Portugal"),  # Belém, a district.
        (38.7970, -9.3900, "Sintra, Portugal"),
        (48.8584, 2.2945, "Paris, France"),
        (48.8049, 2.1204, "Versailles, France"),
        (40.6500, -73.9500, "New York City, United States"),  # Brooklyn.
        (40.7280, -74.0700, "Jersey City, United States"),
        (35.6595, 139.7005, "Tokyo, Japan"),  # Shibuya.
        (-23.5505, -46.6333, "São Paulo, Brazil"),
        (45.9900, 7.7400, "Zermatt, Switzerland"),  # On the mountain above it.
        (1.2830, 103.8600, "Singapore"),
        (44.4600, -110.8300, "United States"),  # Yellowstone, far from any town.
        (-16.8, 179.99, "Fiji"),
        (-16.8, -179.99, "Fiji"),
    ],
)
def test_places(latitude, longitude, expected):
    assert place_name(latitude, longitude) == expected


@pytest.mark.parametrize(
    "position", [(0, 0), (30, -40), (-40, -130), (90, 0), (91, 0), (48.8, 362), (math.nan, 2)]
)
def test_the_open_sea_and_nonsense_have_no_name(position):
    assert place_name(*position) == ""
