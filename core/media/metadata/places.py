"""Says which places a photo is in, from its position and from the place names typed into it. All offline.

A key is "kind:id:label", such as "town:2867714:Munich". The id is GeoNames' own, so a stored key still finds
its place in newer data. A typed name that the gazetteer lacks has no id: "typed::Willow Farm".
"""

import functools
from collections.abc import Sequence

from core.media.metadata.gazetteer import Kind, gazetteer

TYPED_TOWN_WITHIN_KM = 50  # Of the photo's position.
# With nothing else to go by, a typed town needs about 15,000 people and three times those of any namesake.
WELL_KNOWN_RADIUS_KM = 2.5
NAMESAKE_RADIUS_RATIO = 1.44
ADDRESSED_BY_STATE = {"United States", "Canada", "Australia"}

Position = tuple[float, float]


def describe_place(
    latitude: float | None, longitude: float | None, typed: Sequence[str] = ()
) -> tuple[str, tuple[str, ...]]:
    """The text to show, and the key of every place that a photo is in, both from town to country.

    `typed` is the location, city, state and country as people typed them, with "" for an absent part.
    """
    parts = [" ".join(part.split()) for part in typed] or [""] * 4
    position = None
    if latitude is not None and longitude is not None and abs(latitude) <= 90 and abs(longitude) <= 180:
        position = latitude, longitude
    if not position and not any(parts):
        return "", ()
    places = gazetteer()
    here = places.place_at(*position) if position else None
    found = _find_typed(parts, position, [] if here is None else places.around(here))
    rows = list(
        dict.fromkeys(row for start in (*found, here) if start is not None for row in places.around(start))
    )
    rows.sort(key=lambda row: min(places.kinds[row], Kind.TOWN), reverse=True)
    unknown = dict.fromkeys(
        f"typed::{part}" for part, row in zip(parts, found, strict=True) if part and row is None
    )
    return _text(parts, found, here), (*unknown, *map(_key, rows))


def place_kind(key: str) -> str:
    """One of "town", "county", "region", "country" and "typed"."""
    return key.split(":", 2)[0]


def place_label(key: str) -> str:
    return key.split(":", 2)[2]


def place_names(key: str) -> tuple[str, ...]:
    """All names by which people ask for a place, its label first."""
    _, geonames_id, label = key.split(":", 2)
    row = gazetteer().row_of(int(geonames_id)) if geonames_id else None
    return (label,) if row is None else tuple(dict.fromkeys([label, *gazetteer().names(row)]))


def _key(row: int) -> str:
    places = gazetteer()
    return f"{Kind(min(places.kinds[row], Kind.TOWN)).name.lower()}:{places.ids[row]}:{places.names(row)[0]}"


def _text(parts: list[str], found: list[int | None], here: int | None) -> str:
    """What was typed, in the typist's words, with the town and country added where they are missing."""
    location, city, state, country = parts
    places = gazetteer()
    known = [row for row in found if row is not None]
    if (
        here is not None
        and not city
        and all(row in places.around(here) for row in found[2:] if row is not None)
    ):
        known.insert(0, here)
    elif here is not None:
        known.append(here)
    rows = places.around(known[0]) if known else []
    label = {Kind(places.kinds[row]): places.names(row)[0] for row in reversed(rows)}
    city = city or label.get(Kind.TOWN, "")
    if not city or label.get(Kind.COUNTRY) in ADDRESSED_BY_STATE:
        state = state or label.get(Kind.REGION, "")
    shown = [location, city, state, country or label.get(Kind.COUNTRY, "")]
    return ", ".join(dict.fromkeys(filter(None, shown)))


def _find_typed(parts: list[str], position: Position | None, here: list[int]) -> list[int | None]:
    """The place that each typed part names, if the gazetteer knows it. Each part narrows the next smaller."""
    location, city, state, country = parts
    in_country = _find_area(country, None, here, Kind.COUNTRY)
    in_state = _find_area(state, in_country, here, Kind.REGION)
    area = in_country if in_state is None else in_state
    town = _find_town(city, area, position)
    if town is None:
        town = _find_area(city, area, here, Kind.REGION)
    elif state and in_state is None:  # A state with namesakes, such as "WA", is settled by its town.
        in_state = _find_area(state, in_country, gazetteer().around(town), Kind.REGION)
    # A location is often a house or a sight, so it counts as a town only where it fits the rest.
    spot = _find_town(location, area, position, well_known=not city)
    if spot is not None and city and town not in gazetteer().around(spot):
        spot = None
    return [spot, town, in_state, in_country]


def _find_area(name: str, within: int | None, here: list[int], likeliest: Kind) -> int | None:
    """People also type England as a country and Cornwall as a state."""
    places = gazetteer()
    rows = [row for row in _named(name, within) if places.kinds[row] < Kind.TOWN]
    for candidates in (
        [row for row in reversed(here) if row in rows][:1],
        *([row for row in rows if places.kinds[row] == kind] for kind in (likeliest, *Kind)),
    ):
        if candidates:
            return candidates[0] if len(candidates) == 1 else None
    return None


def _find_town(
    name: str, within: int | None, position: Position | None, well_known: bool = False
) -> int | None:
    places = gazetteer()
    rows = [row for row in _named(name, within) if places.kinds[row] >= Kind.TOWN]
    if not rows:
        return None
    if position:
        km, nearest = min((places.km_from(row, *position), row) for row in rows)
        if km <= TYPED_TOWN_WITHIN_KM:
            return nearest
    largest, *others = sorted(rows, key=lambda row: -places.radii[row])
    radius = places.radii[largest]
    if (well_known or within is None) and radius < WELL_KNOWN_RADIUS_KM:
        return None
    return largest if all(radius >= NAMESAKE_RADIUS_RATIO * places.radii[row] for row in others) else None


@functools.lru_cache(maxsize=4096)
def _named(name: str, within: int | None) -> tuple[int, ...]:
    rows = gazetteer().named(name) if name else []
    return tuple(row for row in rows if within is None or within in gazetteer().around(row))
