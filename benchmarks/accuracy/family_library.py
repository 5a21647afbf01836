"""Makes a family's library out of the Flickr photos, and keeps the truth about each of them.

Dates, places, people, tags and folders are dealt out at random with a fixed seed, so they say nothing of what
a photo shows. Only metadata is added: the compressed pixels stay as they are.
"""

import io
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Literal, NamedTuple
from xml.sax.saxutils import escape

from PIL import ExifTags, Image

from benchmarks import datasets

SEED = 14
FIRST_YEAR = 2012  # Of the everyday photos.
CAPTIONS_TO_AGREE = 2  # Of a photo's five.
SEASONS = ("winter", "spring", "summer", "autumn")


@dataclass(frozen=True)
class FamilyPhoto:
    path: Path
    folder: str  # Below the library's root.
    year: int
    day: date | None  # None for a scan, which has only the year in its folder's name.
    places: tuple[str, ...]  # In English, from town to country.
    southern: bool
    people: tuple[str, ...]  # Full names.
    tags: tuple[str, ...]
    captions: tuple[str, ...]  # Flickr's. They are not written into the file.

    @property
    def month(self) -> int | None:
        return self.day.month if self.day else None

    @property
    def season(self) -> str | None:
        return SEASONS[(self.day.month % 12 // 3 + 2 * self.southern) % 4] if self.day else None

    def on(self, month: int, *days: int) -> bool:
        return self.day is not None and self.day.month == month and self.day.day in days

    def between(self, first: date, last: date) -> bool:
        return self.day is not None and first <= self.day <= last

    def at(self, place: str) -> bool:
        return place in self.places

    def has(self, first_name: str) -> bool:
        return any(name.split()[0] == first_name for name in self.people)

    def shows(self, pattern: str) -> bool:
        """Whether enough captions have a whole word that matches the regular expression."""
        word = re.compile(rf"\b({pattern})\b", re.IGNORECASE)
        return sum(bool(word.search(caption)) for caption in self.captions) >= CAPTIONS_TO_AGREE


def taken_last_week(photo: FamilyPhoto, today: date) -> bool:
    monday = today - timedelta(today.weekday() + 7)
    return photo.between(monday, monday + timedelta(6))


def taken_last_month(photo: FamilyPhoto, today: date) -> bool:
    last = today.replace(day=1) - timedelta(1)
    return photo.between(last.replace(day=1), last)


def taken_last_summer(photo: FamilyPhoto, today: date) -> bool:
    return photo.season == "summer" and photo.year == today.year - (today.month < 9)


class Phrase(NamedTuple):
    text: str
    wanted: Callable[[FamilyPhoto, date], bool]  # Given a photo and today's date.
    has_subject: bool = False  # Otherwise it is conditions alone, and the answer must be exact.
    language: str = "en"


class Place(NamedTuple):
    names: tuple[str, ...]  # From town to country.
    position: tuple[float, float] | None = None
    typed: tuple[str, str, str, str] | None = None  # Location, city, state and country.
    typed_in: Literal["xmp", "iptc"] = "xmp"


class Occasion(NamedTuple):
    folder: str
    first: date
    days: int  # 0 for scans, which carry no date.
    photos: int
    place: Place
    tags: tuple[str, ...] = ()


NOWHERE = Place(())
HOME = Place(("Bristol", "England", "United Kingdom"), (51.4545, -2.5879))
LONDON = Place(("London", "England", "United Kingdom"), (51.5033, -0.1196))
ST_IVES = Place(("St Ives", "Cornwall", "England", "United Kingdom"), (50.2110, -5.4800))
NEWQUAY = Place(
    ("Newquay", "Cornwall", "England", "United Kingdom"),
    typed=("", "Newquay", "Cornwall", "UK"),
    typed_in="iptc",
)
EDINBURGH = Place(("Edinburgh", "Scotland", "United Kingdom"), (55.9486, -3.1999))
PARIS = Place(("Paris", "France"), (48.8584, 2.2945))
NICE = Place(("Nice", "France"), (43.7000, 7.2650))
MUNICH = Place(("Munich", "Bavaria", "Germany"), (48.1374, 11.5755))
NUREMBERG = Place(("Nuremberg", "Bavaria", "Germany"), typed=("", "Nürnberg", "Bayern", "Deutschland"))
SEVILLE = Place(("Seville", "Andalusia", "Spain"), (37.3861, -5.9926))
ROME = Place(("Rome", "Lazio", "Italy"), typed=("", "Rom", "", "Italien"))
ANTALYA = Place(("Antalya", "Turkey"), (36.8870, 30.7050))
SAN_FRANCISCO = Place(("San Francisco", "California", "United States"), (37.7793, -122.4193))
SAN_DIEGO = Place(
    ("San Diego", "California", "United States"), typed=("", "San Diego", "CA", "USA"), typed_in="iptc"
)
NEW_YORK = Place(("New York", "United States"), (40.7580, -73.9855))
TOKYO = Place(("Tokyo", "Japan"), (35.6595, 139.7005))
SYDNEY = Place(("Sydney", "New South Wales", "Australia"), (-33.8600, 151.2100))
CAPE_TOWN = Place(("Cape Town", "Western Cape", "South Africa"), (-33.9249, 18.4241))
FARM = Place(
    ("Willow Farm", "Hereford", "England", "United Kingdom"),
    typed=("Willow Farm", "Hereford", "England", "United Kingdom"),
)

# Each person's share of the photos.
PEOPLE = {"Emma Clarke": 0.3, "Tom Clarke": 0.25, "Rose Clarke": 0.2, "May Okafor": 0.1, "Jürgen Weber": 0.1}


def occasions(today: date) -> list[Occasion]:
    """The photos that these leave over are everyday ones, at home."""
    last_year = today.year - 1
    return [
        Occasion("Scans/1974 Grandma album", date(1974, 1, 1), 0, 15, NOWHERE),
        Occasion("Scans/Box 1986", date(1986, 1, 1), 0, 12, NOWHERE),
        Occasion("Scans/Wedding 1998", date(1998, 1, 1), 0, 18, NOWHERE),
        Occasion("Old camera", date(2004, 7, 10), 20, 15, NOWHERE),
        Occasion("Old camera", date(2008, 4, 26), 10, 15, NOWHERE),
        Occasion("Holidays/2015", date(2015, 8, 3), 12, 40, ST_IVES),
        Occasion("Holidays/2016", date(2016, 10, 10), 5, 25, ROME),
        Occasion("Holidays/2017", date(2017, 7, 8), 10, 35, NICE),
        Occasion("Holidays/2018 road trip", date(2018, 8, 1), 7, 35, SAN_FRANCISCO),
        Occasion("Holidays/2018 road trip", date(2018, 8, 8), 7, 25, SAN_DIEGO),
        Occasion("Phone", date(2019, 5, 10), 5, 40, PARIS),
        Occasion("Holidays/2020", date(2020, 1, 6), 20, 50, SYDNEY),
        Occasion("Holidays/2021", date(2021, 7, 24), 8, 25, NEWQUAY, ("camping",)),
        Occasion("Phone", date(2022, 4, 17), 1, 12, FARM),  # Easter Sunday.
        Occasion("Holidays/2022", date(2022, 7, 4), 14, 30, CAPE_TOWN),
        Occasion("Phone", date(2022, 10, 31), 1, 10, HOME),
        Occasion("Phone", date(2022, 12, 25), 1, 25, MUNICH),
        Occasion("Holidays/2023", date(2023, 4, 24), 6, 30, SEVILLE),
        Occasion("Holidays/2023", date(2023, 8, 12), 10, 30, ANTALYA),
        Occasion("Phone", date(2023, 10, 7), 2, 15, NUREMBERG, ("Weber reunion",)),
        Occasion("Phone", date(2023, 12, 31), 1, 12, EDINBURGH),
        Occasion("Phone", date(2024, 3, 31), 1, 10, FARM),  # Easter Sunday.
        Occasion("Holidays/2024", date(2024, 5, 4), 12, 30, TOKYO),
        Occasion("Phone", date(2024, 10, 31), 1, 8, HOME),
        Occasion("Phone", date(2024, 12, 25), 1, 15, HOME),
        Occasion("Phone", date(today.year - 3, 11, 12), 5, 25, NEW_YORK),
        Occasion("Phone", date(last_year, 2, 14), 3, 20, PARIS),
        Occasion("Phone", date(last_year, 7, 18), 9, 40, LONDON),
        Occasion("Phone", today.replace(day=1) - timedelta(15), 2, 12, HOME),
        Occasion("Phone", today - timedelta(7), 1, 10, HOME),
        Occasion("Phone", today - timedelta(1), 1, 8, HOME),
        Occasion("Phone", today, 1, 6, HOME),
    ]


def build(flickr: Path, root: Path, today: date) -> list[FamilyPhoto]:
    """Writes the library into `root`. `flickr` has photos/ and captions.csv; `today` is after 2025."""
    chance = random.Random(SEED)
    sources = sorted(datasets.captions(flickr).items())
    chance.shuffle(sources)
    dealt = [occasion for occasion in occasions(today) for _ in range(occasion.photos)]
    photos = []
    for number, (source, captions) in enumerate(sources):
        people = tuple(name for name, share in PEOPLE.items() if chance.random() < share)
        as_regions = chance.random() < 0.5
        everyday = random.Random(chance.random())  # Its own, so that `today` changes nothing but dates.
        occasion = dealt[number] if number < len(dealt) else _everyday(everyday, today)
        place = occasion.place
        day = occasion.first + timedelta(number % occasion.days) if occasion.days else None
        photo = FamilyPhoto(
            path=root / occasion.folder / f"DSC0{4000 + number}.jpg",
            folder=occasion.folder,
            year=(day or occasion.first).year,
            day=day,
            places=place.names,
            southern=bool(place.position and place.position[0] < 0),
            people=people,
            tags=occasion.tags,
            captions=tuple(captions),
        )
        photo.path.parent.mkdir(parents=True, exist_ok=True)
        photo.path.write_bytes(_with_metadata(source.read_bytes(), photo, place, as_regions, number))
        photos.append(photo)
    return photos


def _everyday(chance: random.Random, today: date) -> Occasion:
    """A day on which people agree about the season, and that is near no holiday."""
    year, month = chance.randrange(FIRST_YEAR, today.year), chance.choice((1, 2, 5, 6, 7, 8, 9, 10, 11))
    day = chance.randint(24, 30) if month in (6, 9) else chance.randint(8, 22)
    return Occasion("Phone", date(year, month, day), 1, 1, HOME if chance.random() < 0.7 else NOWHERE)


def _with_metadata(jpeg: bytes, photo: FamilyPhoto, place: Place, as_regions: bool, number: int) -> bytes:
    with Image.open(io.BytesIO(jpeg)) as image:
        size = image.size
    segments = [(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + _xmp(photo, place, as_regions, size))]
    if photo.day:
        taken = datetime.combine(photo.day, time(9)) + timedelta(seconds=30 * number)
        segments.insert(0, (0xE1, _exif(taken, place.position)))
    if place.typed and place.typed_in == "iptc":
        segments.append((0xED, _iptc(place.typed)))
    added = b"".join(bytes((0xFF, marker)) + (len(data) + 2).to_bytes(2) + data for marker, data in segments)
    after_jfif = 4 + int.from_bytes(jpeg[4:6])
    return jpeg[:after_jfif] + added + jpeg[after_jfif:]


def _exif(taken: datetime, position: tuple[float, float] | None) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}"}
    if position:
        latitude, longitude = position
        exif[ExifTags.IFD.GPSInfo] = {
            ExifTags.GPS.GPSLatitudeRef: "NS"[latitude < 0],
            ExifTags.GPS.GPSLatitude: (abs(latitude), 0.0, 0.0),
            ExifTags.GPS.GPSLongitudeRef: "EW"[longitude < 0],
            ExifTags.GPS.GPSLongitude: (abs(longitude), 0.0, 0.0),
        }
    return exif.tobytes()


def _xmp(photo: FamilyPhoto, place: Place, as_regions: bool, size: tuple[int, int]) -> bytes:
    properties = _bag("dc:subject", photo.tags)
    if as_regions and photo.people:
        properties += _face_regions(photo.people, size)
    else:
        properties += _bag("Iptc4xmpExt:PersonInImage", photo.people)
    if place.typed and place.typed_in == "xmp":
        names = ("Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country")
        properties += "".join(
            f"<{name}>{escape(text)}</{name}>" for name, text in zip(names, place.typed, strict=True) if text
        )
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
 xmlns:Iptc4xmpCore="http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"
 xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#" xmlns:stDim="http://ns.adobe.com/xap/1.0/sType/Dimensions#">
{properties}</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def _bag(name: str, texts: tuple[str, ...]) -> str:
    items = "".join(f"<rdf:li>{escape(text)}</rdf:li>" for text in texts)
    return f"<{name}><rdf:Bag>{items}</rdf:Bag></{name}>" if texts else ""


def _face_regions(people: tuple[str, ...], size: tuple[int, int]) -> str:
    """The boxes stand in a row, wherever the photo's real faces are."""
    regions = "".join(
        f"""<rdf:li rdf:parseType="Resource">
<mwg-rs:Name>{escape(name)}</mwg-rs:Name><mwg-rs:Type>Face</mwg-rs:Type>
<mwg-rs:Area stArea:x="{0.1 + 0.2 * index:.1f}" stArea:y="0.3" stArea:w="0.1" stArea:h="0.1"
 stArea:unit="normalized"/></rdf:li>"""
        for index, name in enumerate(people)
    )
    return f"""<mwg-rs:Regions rdf:parseType="Resource">
<mwg-rs:AppliedToDimensions stDim:w="{size[0]}" stDim:h="{size[1]}" stDim:unit="pixel"/>
<mwg-rs:RegionList><rdf:Bag>{regions}</rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>"""


def _iptc(typed: tuple[str, ...]) -> bytes:
    """Sub-location, city, state and country, in a Photoshop resource."""
    record = b"".join(
        bytes((0x1C, 2, number)) + len(text.encode()).to_bytes(2) + text.encode()
        for number, text in zip((92, 90, 95, 101), typed, strict=True)
        if text
    )
    return b"Photoshop 3.0\x008BIM\x04\x04\0\0" + len(record).to_bytes(4) + record + bytes(len(record) % 2)
