"""Chooses the names that the gazetteer keeps for each place.

Only names that a source marks with a language are taken. GeoNames' plain lists of alternate names are full
of airport codes and transliterations, which would turn ordinary words into places.
"""

import functools
import gettext
import re
from collections.abc import Iterable
from pathlib import Path

import babel
import babel.languages
import babel.localedata

LANGUAGES = ("en", "de", "es", "fr")
OTHER_TYPED_LANGUAGES = ("it", "pt", "nl", "pl", "cs", "sv", "da", "nb", "fi", "ru", "ja", "zh", "ko")

# By country code, GeoNames' code of a region, or its id of a town. Bare "US" and "LA" are ordinary words.
SHORT_FORMS = {
    "US": ("USA", "U.S.A.", "the US", "United States of America", "America", "Amerika", "EE. UU.", "EEUU"),
    "GB": ("UK", "U.K.", "Britain", "Great Britain", "Großbritannien", "Gran Bretaña", "Grande-Bretagne"),
    "AE": ("UAE", "Emirates"),
    "NL": ("Holland", "Holanda", "Hollande"),
    "NZ": ("NZ",),
    "KR": ("Korea", "Corea", "Corée"),
    "CZ": ("Czech Republic", "Tschechische Republik", "República Checa", "République tchèque"),
    "BA": ("Bosnia", "Bosnien", "Bosnie"),
    "VA": ("Vatican City", "Vatikan", "Vaticano"),
    "MM": ("Burma",),
    "AU.02": ("NSW",),
    "ES.07": ("Balearics", "Balearen", "Baleares", "Baléares"),
    "ES.53": ("Canaries", "Kanaren", "Canarias"),
    "FR.93": ("Provence", "Provenza"),
    "PT.09": ("Algarve",),
    "5128581": ("NYC",),
    "4140963": ("Washington DC",),
    "5506956": ("Vegas",),
    "3451190": ("Rio",),
    "2925533": ("Frankfurt",),
    "1566083": ("Saigon",),
}

_TITLE_BEFORE = re.compile(
    r"^(state|province|provincia|província|provinz|region|región|région|regione|county|condado|comté"
    r"|kanton|canton|cantón|estado|état|department|departamento|département|prefecture|préfecture"
    r"|prefectura|präfektur|comunidad autónoma|distrito|district|distrikt|oblast)"
    r" (of |de |del |di |du |des |do |d['’])?",
    re.IGNORECASE,
)
_TITLE_AFTER = re.compile(
    r" (region|province|prefecture|state|county|district|governorate|department)$", re.I
)
_EAST_ASIAN_TITLE = re.compile(r"(?<=\w\w)(特别行政区|특별시|광역시|[都府県市省시])$")


class Names:
    def __init__(self, root: Path) -> None:
        """`root` has the Debian packages libgeonames-common, wamerican, wfrench and wspanish."""
        self._translations: dict[str, gettext.GNUTranslations] = {}
        for path in root.glob("usr/share/locale/*/LC_MESSAGES/geonames.mo"):
            with path.open("rb") as file:
                self._translations[path.parents[1].name] = gettext.GNUTranslations(file)
        lists = (root / "usr/share/dict" / name for name in ("american-english", "french", "spanish"))
        self._ordinary_words = {word for path in lists for word in path.read_text("utf-8").split()}

    def of_town(self, geonames_id: int, name: str, country: str) -> list[str]:
        code = str(geonames_id)
        local = self._translated(code, _local_languages(country))
        # GeoNames' main name is the newer one, unless it is only the local form.
        english = self._translated(code, ["en"]) if name in local else []
        names = [*english, name, *self._translated(code, LANGUAGES), *local]
        return _tidy([*names, *(_EAST_ASIAN_TITLE.sub("", one) for one in local), *SHORT_FORMS.get(code, ())])

    def of_subdivision(
        self, code: str, name: str, country: str, from_map: list[str], is_region: bool
    ) -> list[str]:
        """`from_map` has Natural Earth's names, the English one first."""
        names = [*from_map[:1], *self._translated(code, ["en"]), name, *from_map]
        names += self._translated(code, [*LANGUAGES, *_local_languages(country)])
        # "Orange County" is never just Orange, but "Brittany Region" is Brittany.
        short = [self._without_title(one) for one in names] if is_region else []
        return _tidy([*short[:1], *names, *short, *SHORT_FORMS.get(code, ())])

    def of_country(self, code: str, name: str) -> list[str]:
        names = _in_cldr(code, [*LANGUAGES, *_local_languages(code)])
        return _tidy([name.removeprefix("The "), *names, *SHORT_FORMS.get(code, ())])

    def typed_for_country(self, code: str) -> list[str]:
        return _tidy([*_in_cldr(code, OTHER_TYPED_LANGUAGES), *self._translated(code, LANGUAGES)])

    def _translated(self, code: str, languages: Iterable[str]) -> list[str]:
        known = (self._translations[language] for language in languages if language in self._translations)
        return [name for translations in known if (name := translations.gettext(code)) != code]

    def _without_title(self, name: str) -> str:
        short = _EAST_ASIAN_TITLE.sub("", _TITLE_AFTER.sub("", _TITLE_BEFORE.sub("", name)))
        return name if short[:1].islower() or short.lower() in self._ordinary_words else short


@functools.cache
def _local_languages(country: str) -> list[str]:
    official = babel.languages.get_official_languages(country, regional=True, de_facto=True)
    return [language.partition("_")[0] for language in official]


def _in_cldr(country: str, languages: Iterable[str]) -> list[str]:
    locales = (babel.Locale(language) for language in languages if babel.localedata.exists(language))
    return [locale.territories.get(country, "") for locale in locales]


def _tidy(names: Iterable[str]) -> list[str]:
    """Each name once, without remarks in brackets or the characters that part the gazetteer's lines."""
    plain = (" ".join(re.sub(r"\s[(\[].*?[)\]]|\|", " ", name).split()) for name in names)
    return list(dict.fromkeys(filter(None, plain)))
