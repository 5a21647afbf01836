"""The shipped table of the world's towns, counties, regions and countries, and look-ups in it.

benchmarks/training/places.py builds it, and docs/credits.md names its sources. A place is a row number here.
"""

import enum
import functools
import unicodedata

import numpy as np
import regex

import resources

KM_A_DEGREE = 111.2
STEPS_A_DEGREE = 1000
STEPS_A_KM = 8  # Of a town's radius.
NO_PLACE = -1
TOWN_WITHIN_KM = 30  # Of the town's edge.
COUNTRY_WITHIN_KM = 200
BORDER_ERROR_KM = (
    2  # The outlines are coarse, so nearer to a border than this the towns are the better guide.
)

_MARKS_AND_STOPS = regex.compile(r"[\u0300-\u036f.'’]+")
_DASHES = regex.compile(r"[ \-‐–]{2,}|[\-‐–]")


class Kind(enum.IntEnum):
    COUNTRY = 0
    REGION = 1
    COUNTY = 2
    TOWN = 3
    DISTRICT = 4  # Part of a city, and shown under the city's name.
    NEIGHBOURHOOD = 5  # Likewise, and too small to be told from a position.


class Gazetteer:
    def __init__(self) -> None:
        with np.load(resources.FOLDER / "places.npz") as arrays:
            self.ids = arrays["id_steps"].cumsum()  # GeoNames' own, ascending.
            self.kinds = arrays["kinds"]
            self.areas = arrays["areas"]  # The smallest county, region or country around each place.
            self.cities = arrays["cities"]  # The city that a district or suburb belongs to.
            self.latitudes, self.longitudes = arrays["latitudes"], arrays["longitudes"]  # In steps.
            self.radii = arrays["radii"] / STEPS_A_KM  # Judged from the population.
            # A line for each place: its names, then "|" and forms that only count in a photo's place fields.
            self._lines = arrays["names"].tobytes().decode().split("\n")
            # Rings of (longitude, latitude) steps, each closed, and the area that each outlines.
            self._rings = np.split(
                arrays["ring_steps"].cumsum(axis=1, dtype=np.int32), arrays["ring_starts"], 1
            )
            self._ring_areas = arrays["ring_areas"]

    def row_of(self, geonames_id: int) -> int | None:
        row = int(np.searchsorted(self.ids, geonames_id))
        return row if row < len(self.ids) and self.ids[row] == geonames_id else None

    def names(self, row: int) -> list[str]:
        """The English name first."""
        return self._lines[row].partition("|")[0].split("\t")

    def named(self, name: str) -> list[int]:
        """The places with this name or code, whatever its case and accents."""
        text, starts = self._folded
        wanted = f"\t{_fold(name)}\t"
        found = [match.start() for match in regex.finditer(regex.escape(wanted), text)]
        return list(dict.fromkeys((np.searchsorted(starts, found, "right") - 1).tolist()))

    def around(self, row: int) -> list[int]:
        """A place and all that it lies in, from town to country."""
        rows = [row] if self.cities[row] == NO_PLACE else [row, int(self.cities[row])]
        while (row := int(self.areas[row])) != NO_PLACE:
            rows.append(row)
        return rows

    def place_at(self, latitude: float, longitude: float) -> int | None:
        """The town; far from any, the region or country; None on the open sea."""
        area, to_border = self._area_at(latitude, longitude)
        towns, latitudes, longitudes = self._towns
        near, distances = distances_around(latitudes, longitudes, latitude, longitude, COUNTRY_WITHIN_KM)
        rows = towns[near]
        if area is not None and to_border > BORDER_ERROR_KM:
            inside = self._lie_in(rows, area)
            rows, distances = rows[inside], distances[inside]
        if not len(rows):
            return area
        outside = distances - self.radii[rows]
        # Where towns overlap, the one whose centre is nearest for its size wins; elsewhere, the nearest edge.
        best = np.argmin(distances / self.radii[rows] if outside.min() < 0 else outside)
        if outside[best] <= TOWN_WITHIN_KM:
            return int(rows[best])
        return self.around(int(rows[best]))[-1] if area is None else area

    def km_from(self, row: int, latitude: float, longitude: float) -> float:
        return float(_km(self.latitudes[row], self.longitudes[row], latitude, longitude))

    def _lie_in(self, rows: np.ndarray, area: int) -> np.ndarray:
        inside = np.zeros(len(rows), bool)
        for _ in (Kind.COUNTY, Kind.REGION, Kind.COUNTRY):
            rows = np.where(rows == NO_PLACE, NO_PLACE, self.areas[rows])
            inside |= rows == area
        return inside

    def _area_at(self, latitude: float, longitude: float) -> tuple[int | None, float]:
        """The area whose outline holds a position, and the km to that outline."""
        x, y = longitude * STEPS_A_DEGREE, latitude * STEPS_A_DEGREE
        west, south, east, north = self._ring_boxes
        holding: dict[int, float] = {}
        for ring in np.flatnonzero((west <= x) & (x <= east) & (south <= y) & (y <= north)):
            points = (self._rings[ring][0] - x) * np.cos(np.radians(latitude)) + 1j * (
                self._rings[ring][1] - y
            )
            if _holds_origin(points):
                area = int(self._ring_areas[ring])
                if holding.pop(area, None) is None:  # A second ring of one area is a hole in it.
                    holding[area] = _distance_to_origin(points) / STEPS_A_DEGREE * KM_A_DEGREE
        return max(holding.items(), key=lambda item: item[1], default=(None, 0))

    @functools.cached_property
    def _ring_boxes(self) -> np.ndarray:
        points = np.concatenate(self._rings, axis=1)
        starts = np.cumsum([0] + [ring.shape[1] for ring in self._rings[:-1]])
        return np.vstack([np.minimum.reduceat(points, starts, 1), np.maximum.reduceat(points, starts, 1)])

    @functools.cached_property
    def _towns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows, latitudes and longitudes, by ascending latitude."""
        rows = np.flatnonzero((self.kinds == Kind.TOWN) | (self.kinds == Kind.DISTRICT))
        rows = rows[np.argsort(self.latitudes[rows], kind="stable")]
        return rows, self.latitudes[rows], self.longitudes[rows]

    @functools.cached_property
    def _folded(self) -> tuple[str, np.ndarray]:
        """All names as one text with a tab on both sides of each, and where each place's line starts."""
        text = _fold("\t" + "\t\n\t".join(self._lines).replace("|", "\t") + "\t")
        return text, np.cumsum([0] + [len(line) + 1 for line in text.split("\n")])


@functools.cache
def gazetteer() -> Gazetteer:
    return Gazetteer()


def distances_around(
    latitudes: np.ndarray, longitudes: np.ndarray, latitude: float, longitude: float, km: float
) -> tuple[np.ndarray, np.ndarray]:
    """The indices within `km` of a position, and their distances. `latitudes` ascend."""
    band = (latitude + np.array([-km, km]) / KM_A_DEGREE) * STEPS_A_DEGREE
    first, last = np.searchsorted(latitudes, band.astype(latitudes.dtype))
    distances = _km(latitudes[first:last], longitudes[first:last], latitude, longitude)
    near = np.flatnonzero(distances <= km)
    return first + near, distances[near]


def _km(latitudes: np.ndarray, longitudes: np.ndarray, latitude: float, longitude: float) -> np.ndarray:
    """From points in steps to a position in degrees. At short range the Earth is flat enough."""
    north = latitudes / STEPS_A_DEGREE - latitude
    east = np.abs(longitudes / STEPS_A_DEGREE - longitude)
    east = np.minimum(east, 360 - east) * np.cos(np.radians(latitude))
    return KM_A_DEGREE * np.sqrt(north**2 + east**2)


def _holds_origin(ring: np.ndarray) -> bool:
    """Seen from inside, a ring's edges add up to a full turn. Its points are complex numbers."""
    return bool(abs(np.angle(ring[1:] * ring[:-1].conj()).sum()) > np.pi)


def _distance_to_origin(ring: np.ndarray) -> float:
    starts, edges = ring[:-1], np.diff(ring)
    return float(np.abs(starts + edges * (-starts / edges).real.clip(0, 1)).min())


def _fold(text: str) -> str:
    plain = _MARKS_AND_STOPS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _DASHES.sub(" ", plain).replace("saint ", "st ")
