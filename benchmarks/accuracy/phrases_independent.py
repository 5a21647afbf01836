"""Phrases that the family of family_library.py might type, each with the photos that it asks for.

They are model-written, without sight of the parser or its word lists, and before any of them was searched.
"""

from datetime import date, timedelta

from benchmarks.accuracy.family_library import (
    FamilyPhoto,
    Phrase,
    taken_last_month,
    taken_last_summer,
    taken_last_week,
)

# What Flickr's captions call each subject. They nearly always mention these where a photo shows one.
DOG = r"dogs?|pupp(y|ies)"
BEACH = r"beach"
SNOW = r"snow\w*"
BIKE = r"bikes?|biking|bicycl\w+|cyclists?|bmx"
POOL = r"pool"
SKATEBOARD = r"skateboard\w*"
SNOWBOARD = r"snowboard\w*"
TENNIS_BALL = r"tennis ball"
CLIMBING = r"climb\w*"
BASKETBALL = r"basketball"
SWING = r"swings?|swinging"
SURFING = r"surf(ers?|ing|s|board)"
HORSE = r"horses?"

EASTER_SUNDAYS = (date(2022, 4, 17), date(2024, 3, 31))  # Those that the family took photos on.


def _christmas(photo: FamilyPhoto) -> bool:
    return photo.on(12, 24, 25, 26)


CONDITIONS_ALONE = [
    Phrase("show me the photos we took yesterday", lambda p, today: p.day == today - timedelta(1)),
    Phrase("pics from last week", taken_last_week),
    Phrase("Tom last month", lambda p, today: p.has("Tom") and taken_last_month(p, today)),
    Phrase("where were we last summer", taken_last_summer),
    Phrase("Rose 3 years ago", lambda p, today: p.has("Rose") and p.year == today.year - 3),
    Phrase("Paris last year", lambda p, today: p.at("Paris") and p.year == today.year - 1),
    Phrase("pictures taken in May 2019", lambda p, _: (p.year, p.month) == (2019, 5)),
    Phrase("all our october photos", lambda p, _: p.month == 10),
    Phrase("summer in Australia", lambda p, _: p.at("Australia") and p.season == "summer"),
    Phrase("photos from the 80s", lambda p, _: 1980 <= p.year <= 1989),
    Phrase("xmas 2022", lambda p, _: _christmas(p) and p.year == 2022),
    Phrase("Emma at Halloween", lambda p, _: p.has("Emma") and p.on(10, 31)),
    Phrase("Easter at Willow Farm", lambda p, _: p.at("Willow Farm") and p.day in EASTER_SUNDAYS),
    Phrase("new year's eve in Edinburgh", lambda p, _: p.at("Edinburgh") and p.on(12, 31)),
    Phrase("1974", lambda p, _: p.year == 1974),
    Phrase("Emma between 2015 and 2018", lambda p, _: p.has("Emma") and 2015 <= p.year <= 2018),
    Phrase("our holidays in Cornwall", lambda p, _: p.at("Cornwall")),
    Phrase("our trip to Turkey", lambda p, _: p.at("Turkey")),
    Phrase("Tom in Nice", lambda p, _: p.has("Tom") and p.at("Nice")),
    Phrase("USA 2018", lambda p, _: p.at("United States") and p.year == 2018),
    Phrase("France but not Paris", lambda p, _: p.at("France") and not p.at("Paris")),
    Phrase("Italy or Spain", lambda p, _: p.at("Italy") or p.at("Spain")),
    Phrase("東京", lambda p, _: p.at("Tokyo"), language="ja"),
    Phrase("emma and rose together", lambda p, _: p.has("Emma") and p.has("Rose")),
    Phrase("photos of May and Tom", lambda p, _: p.has("May") and p.has("Tom")),
    Phrase("Emma without Tom", lambda p, _: p.has("Emma") and not p.has("Tom")),
    Phrase("Jurgen in Bavaria", lambda p, _: p.has("Jürgen") and p.at("Bavaria")),
    Phrase("Weber reunion", lambda p, _: "Weber reunion" in p.tags),
    Phrase("4711", lambda p, _: "4711" in p.path.name),
    Phrase("photos of Gwendolyn", lambda p, _: p.has("Gwendolyn")),
    Phrase("Weihnachten in München", lambda p, _: _christmas(p) and p.at("Munich"), language="de"),
    Phrase(
        "Fotos von Jürgen vom letzten Jahr",
        lambda p, today: p.has("Jürgen") and p.year == today.year - 1,
        language="de",
    ),
    Phrase("unsere Reise nach Kalifornien", lambda p, _: p.at("California"), language="de"),
    Phrase("fotos de Emma en Sevilla", lambda p, _: p.has("Emma") and p.at("Seville"), language="es"),
    Phrase("verano de 2017", lambda p, _: p.season == "summer" and p.year == 2017, language="es"),
    Phrase("les photos de Rose à Londres", lambda p, _: p.has("Rose") and p.at("London"), language="fr"),
    Phrase("août 2023", lambda p, _: (p.year, p.month) == (2023, 8), language="fr"),
    Phrase("Tom en Afrique du Sud", lambda p, _: p.has("Tom") and p.at("South Africa"), language="fr"),
]

_WITH_SUBJECT = [
    Phrase("Emma on the beach", lambda p, _: p.has("Emma") and p.shows(BEACH)),
    Phrase("Tom riding a bike", lambda p, _: p.has("Tom") and p.shows(BIKE)),
    Phrase("Rose playing in the snow", lambda p, _: p.has("Rose") and p.shows(SNOW)),
    Phrase("May with a dog", lambda p, _: p.has("May") and p.shows(DOG)),
    Phrase("pictures of Emma in the pool", lambda p, _: p.has("Emma") and p.shows(POOL)),
    Phrase("tom skateboarding", lambda p, _: p.has("Tom") and p.shows(SKATEBOARD)),
    Phrase("Emma and Tom with the dog", lambda p, _: p.has("Emma") and p.has("Tom") and p.shows(DOG)),
    Phrase("find Emma on a swing", lambda p, _: p.has("Emma") and p.shows(SWING)),
    Phrase("Emma's snowboarding photos", lambda p, _: p.has("Emma") and p.shows(SNOWBOARD)),
    Phrase("dogs in Paris", lambda p, _: p.at("Paris") and p.shows(DOG)),
    Phrase("that dog we saw in Turkey", lambda p, _: p.at("Turkey") and p.shows(DOG)),
    Phrase("cornwall dog", lambda p, _: p.at("Cornwall") and p.shows(DOG)),
    Phrase("beaches in England", lambda p, _: p.at("England") and p.shows(BEACH)),
    Phrase("snow in Bristol", lambda p, _: p.at("Bristol") and p.shows(SNOW)),
    Phrase("rock climbing in the UK", lambda p, _: p.at("United Kingdom") and p.shows(CLIMBING)),
    Phrase("cycling in France", lambda p, _: p.at("France") and p.shows(BIKE)),
    Phrase("dogs from our California trip", lambda p, _: p.at("California") and p.shows(DOG)),
    Phrase("the dog last summer", lambda p, today: taken_last_summer(p, today) and p.shows(DOG)),
    Phrase("snow last year", lambda p, today: p.year == today.year - 1 and p.shows(SNOW)),
    Phrase("dog at Christmas", lambda p, _: _christmas(p) and p.shows(DOG)),
    Phrase("bike rides in 2023", lambda p, _: p.year == 2023 and p.shows(BIKE)),
    Phrase("at the beach in August", lambda p, _: p.month == 8 and p.shows(BEACH)),
    Phrase("skateboarding before 2020", lambda p, _: p.year < 2020 and p.shows(SKATEBOARD)),
    Phrase("basketball since 2018", lambda p, _: p.year >= 2018 and p.shows(BASKETBALL)),
    Phrase("old photos of dogs from the 1990s", lambda p, _: 1990 <= p.year <= 1999 and p.shows(DOG)),
    Phrase("beach with no dogs", lambda p, _: p.shows(BEACH) and not p.shows(DOG)),
    Phrase("dogs but not in the snow", lambda p, _: p.shows(DOG) and not p.shows(SNOW)),
    Phrase("surfing except in Australia", lambda p, _: p.shows(SURFING) and not p.at("Australia")),
    Phrase("show me all my pictures of horses", lambda p, _: p.shows(HORSE)),
    Phrase("do we have any photos of a dog with a tennis ball", lambda p, _: p.shows(TENNIS_BALL)),
    Phrase("Emma im Schnee", lambda p, _: p.has("Emma") and p.shows(SNOW), language="de"),
    Phrase("Hunde in Bayern", lambda p, _: p.at("Bavaria") and p.shows(DOG), language="de"),
    Phrase("Schnee ohne Hund", lambda p, _: p.shows(SNOW) and not p.shows(DOG), language="de"),
    Phrase("Tom en la playa", lambda p, _: p.has("Tom") and p.shows(BEACH), language="es"),
    Phrase(
        "perros del año pasado", lambda p, today: p.year == today.year - 1 and p.shows(DOG), language="es"
    ),
    Phrase("Emma à vélo", lambda p, _: p.has("Emma") and p.shows(BIKE), language="fr"),
    Phrase("un chien au Japon", lambda p, _: p.at("Japan") and p.shows(DOG), language="fr"),
]

PHRASES = CONDITIONS_ALONE + [phrase._replace(has_subject=True) for phrase in _WITH_SUBJECT]
