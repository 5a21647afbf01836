"""Names the place at a GPS position, offline. The towns are from GeoNames (geonames.org, CC BY 4.0)."""

import functools
from typing import NamedTuple

import numpy as np

import resources

KM_A_DEGREE = 111.2
STEPS_A_DEGREE = 1000
TOWN_WITHIN_KM = 30  # Of the town's edge.
COUNTRY_WITHIN_KM = 200


class Towns(NamedTuple):
    """Parallel arrays by ascending latitude, and the names that they point to."""

    latitude: np.ndarray  # In steps.
    longitude: np.ndarray
    radius: np.ndarray  # In km, judged from the population.
    country: np.ndarray
    name_length: np.ndarray  # In bytes.
    names: np.ndarray  # UTF-8, one after another.
    countries: np.ndarray


def describe_place(
    latitude: float | None, longitude: float | None, typed: tuple[str, ...] = ()
) -> tuple[str, tuple[str, ...]]:
    """The text to show, and the key of every place that a photo is in, both from town to country.

    `typed` is the location, city, state and country as people typed them, with "" for an absent part.
    """
    found = "" if latitude is None or longitude is None else place_name(latitude, longitude)
    names = found.rsplit(", ", 1) if found else []
    keys = [f"{kind}::{name}" for kind, name in zip(("country", "town"), reversed(names), strict=False)]
    parts = [part for part in typed if part and part not in names]
    return ", ".join(parts + names), (*(f"typed::{part}" for part in parts), *reversed(keys))


def place_kind(key: str) -> str:
    """One of "town", "county", "region", "country" and "typed"."""
    return key.split(":", 2)[0]


def place_label(key: str) -> str:
    return key.split(":", 2)[2]


def place_names(key: str) -> tuple[str, ...]:
    """All names by which people ask for a place, its label first."""
    return (place_label(key),)


def place_name(latitude: float, longitude: float) -> str:
    """Town and country; the country alone far from any town; nothing on the open sea."""
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        return ""
    towns = _towns()
    rows, distances = distances_around(
        towns.latitude, towns.longitude, latitude, longitude, COUNTRY_WITHIN_KM
    )
    if not len(rows):
        return ""
    radii = towns.radius[rows]
    outside = distances - radii
    # Where towns overlap, the one whose centre is nearest for its size wins; elsewhere, the nearest edge.
    best = np.argmin(distances / radii if outside.min() < 0 else outside)
    row = rows[best]
    country = str(towns.countries[towns.country[row]])
    if outside[best] > TOWN_WITHIN_KM:
        return country
    start = int(towns.name_length[:row].sum())
    town = towns.names[start : start + int(towns.name_length[row])].tobytes().decode()
    return country if town == country else f"{town}, {country}"


def distances_around(
    latitudes: np.ndarray, longitudes: np.ndarray, latitude: float, longitude: float, km: float
) -> tuple[np.ndarray, np.ndarray]:
    """The rows within `km` of a position, and their distances. At this range the Earth is flat enough."""
    band = (latitude + np.array([-km, km]) / KM_A_DEGREE) * STEPS_A_DEGREE
    first, last = np.searchsorted(latitudes, band.astype(latitudes.dtype))
    north = latitudes[first:last] / STEPS_A_DEGREE - latitude
    east = (longitudes[first:last] / STEPS_A_DEGREE - longitude + 180) % 360 - 180
    distances = KM_A_DEGREE * np.hypot(north, east * np.cos(np.radians(latitude)))
    near = np.flatnonzero(distances <= km)
    return first + near, distances[near]


@functools.cache
def _towns() -> Towns:
    with np.load(resources.FOLDER / "places.npz") as arrays:
        return Towns(**arrays)
