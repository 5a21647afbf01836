"""The 75 phrases that the parser was developed on. Their answers are model-labelled."""

from collections.abc import Callable
from datetime import date, timedelta

from benchmarks.accuracy.family_library import (
    FamilyPhoto,
    Phrase,
    taken_last_month,
    taken_last_summer,
    taken_last_week,
)

DOG, SNOW, BEACH = "dogs?|pupp(y|ies)", "snow|snowy", "beach|shore|seashore"
BICYCLE, WATER = "bikes?|bicycles?|biker|cyclists?|bicyclists?", "water|lake|river|pool|ocean|sea|waves?"
CHILD = "child|children|kids?|boys?|girls?|toddler|baby"


def _subject(text: str, shown: str, also: Callable[[FamilyPhoto], bool], language: str = "en") -> Phrase:
    return Phrase(text, lambda p, _: p.shows(shown) and also(p), True, language)


PHRASES = [
    Phrase("May 2019", lambda p, _: (p.year, p.month) == (2019, 5)),
    Phrase("photos from May 2019", lambda p, _: (p.year, p.month) == (2019, 5)),
    Phrase("photos from Paris", lambda p, _: p.at("Paris")),
    Phrase("Emma", lambda p, _: p.has("Emma")),
    Phrase("Emma and Rose", lambda p, _: p.has("Emma") and p.has("Rose")),
    Phrase("tom or jürgen", lambda p, _: p.has("Tom") or p.has("Jürgen")),
    Phrase("all my photos of Rose without Tom", lambda p, _: p.has("Rose") and not p.has("Tom")),
    Phrase("show me May Okafor", lambda p, _: p.has("May")),
    Phrase("pictures with May in 2015", lambda p, _: p.has("May") and p.year == 2015),
    Phrase("in may", lambda p, _: p.month == 5),
    Phrase("Emma in October", lambda p, _: p.has("Emma") and p.month == 10),
    Phrase("last year", lambda p, today: p.year == today.year - 1),
    Phrase("last month", taken_last_month),
    Phrase("last week", taken_last_week),
    Phrase("last summer", taken_last_summer),
    Phrase("yesterday", lambda p, today: p.day == today - timedelta(1)),
    Phrase("pictures I took today", lambda p, today: p.day == today),
    Phrase("3 years ago", lambda p, today: p.year == today.year - 3),
    Phrase("summer 2020", lambda p, _: p.season == "summer" and p.year == 2020),
    Phrase("winter in South Africa", lambda p, _: p.season == "winter" and p.at("South Africa")),
    Phrase("autumn 2023", lambda p, _: p.season == "autumn" and p.year == 2023),
    Phrase("Christmas 2022", lambda p, _: p.year == 2022 and p.on(12, 24, 25, 26)),
    Phrase("Halloween", lambda p, _: p.on(10, 31)),
    Phrase("Easter 2024", lambda p, _: p.day == date(2024, 3, 31)),
    Phrase("New Year's Eve 2023", lambda p, _: p.day == date(2023, 12, 31)),
    Phrase("the 70s", lambda p, _: 1970 <= p.year < 1980),
    Phrase("1986", lambda p, _: p.year == 1986),
    Phrase("in January", lambda p, _: p.month == 1),
    Phrase("before 2000", lambda p, _: p.year < 2000),
    Phrase("between June and August 2017", lambda p, _: p.between(date(2017, 6, 1), date(2017, 8, 31))),
    Phrase("2016 or 2018", lambda p, _: p.year in (2016, 2018)),
    Phrase("our trip to Turkey", lambda p, _: p.at("Turkey")),
    Phrase("pictures taken in Nice", lambda p, _: p.at("Nice")),
    Phrase("France but not Paris", lambda p, _: p.at("France") and not p.at("Paris")),
    Phrase("California", lambda p, _: p.at("California")),
    Phrase("USA 2018", lambda p, _: p.at("United States") and p.year == 2018),
    Phrase("Cornwall holidays", lambda p, _: p.at("Cornwall")),
    Phrase("東京", lambda p, _: p.at("Tokyo")),
    Phrase("Willow Farm", lambda p, _: p.at("Willow Farm")),
    Phrase("Rome and Seville", lambda p, _: p.at("Rome") or p.at("Seville")),
    Phrase("where was I in August 2023", lambda p, _: (p.year, p.month) == (2023, 8)),
    Phrase("Weber reunion", lambda p, _: "Weber reunion" in p.tags),
    Phrase("Fotos aus München", lambda p, _: p.at("Munich"), language="de"),
    Phrase("Bilder von Emma in Bayern", lambda p, _: p.has("Emma") and p.at("Bavaria"), language="de"),
    Phrase("letzten Sommer", taken_last_summer, language="de"),
    Phrase("fotos de Sevilla", lambda p, _: p.at("Seville"), language="es"),
    Phrase(
        "Tom en julio de 2021", lambda p, _: p.has("Tom") and (p.year, p.month) == (2021, 7), language="es"
    ),
    Phrase("hace tres años", lambda p, today: p.year == today.year - 3, language="es"),
    Phrase("photos d'Emma à Londres", lambda p, _: p.has("Emma") and p.at("London"), language="fr"),
    Phrase("Noël 2024", lambda p, _: p.year == 2024 and p.on(12, 24, 25, 26), language="fr"),
    _subject("dog in Paris", DOG, lambda p: p.at("Paris")),
    _subject("Emma at the beach", BEACH, lambda p: p.has("Emma")),
    _subject("Tom with a dog", DOG, lambda p: p.has("Tom")),
    _subject("Rose in the snow", SNOW, lambda p: p.has("Rose")),
    _subject("dogs in 2018", DOG, lambda p: p.year == 2018),
    _subject("show me all my photos of dogs in Australia", DOG, lambda p: p.at("Australia")),
    _subject("beach without dogs", BEACH, lambda p: not p.shows(DOG)),
    _subject("snow, no dogs", SNOW, lambda p: not p.shows(DOG)),
    _subject("dogs but not in England", DOG, lambda p: not p.at("England")),
    _subject("bicycles in England", BICYCLE, lambda p: p.at("England")),
    _subject("pictures of bikes", BICYCLE, lambda p: True),
    _subject("children in Cornwall", CHILD, lambda p: p.at("Cornwall")),
    _subject("kids at Christmas", CHILD, lambda p: p.on(12, 24, 25, 26)),
    _subject("snow since 2020", SNOW, lambda p: p.year >= 2020),
    _subject("dog in may", DOG, lambda p: p.month == 5),
    _subject("dog photos from the 90s", DOG, lambda p: 1990 <= p.year < 2000),
    _subject("Emma and Tom with dogs", DOG, lambda p: p.has("Emma") and p.has("Tom")),
    _subject("water in the USA", WATER, lambda p: p.at("United States")),
    _subject("snow without Emma", SNOW, lambda p: not p.has("Emma")),
    _subject("Hunde in Frankreich", DOG, lambda p: p.at("France"), "de"),
    _subject("Schnee ohne Hunde", SNOW, lambda p: not p.shows(DOG), "de"),
    _subject("perros en verano", DOG, lambda p: p.season == "summer", "es"),
    _subject("Emma en la nieve", SNOW, lambda p: p.has("Emma"), "es"),
    _subject("chiens au Japon", DOG, lambda p: p.at("Japan"), "fr"),
    _subject("Tom à vélo", BICYCLE, lambda p: p.has("Tom"), "fr"),
]
