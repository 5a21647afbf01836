"""Tells what a person wrote from what a camera or a program filled in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

MAX_TEXT = 10_000

_BOILERPLATE = re.compile(
    r"""
    (?-i:[A-Z\d\ .,-]*DIGITAL\ (STILL\ )?CAMERA[A-Z\d\ .-]*)
    | ((olympus|minolta|konica\ minolta|kodak|sanyo)\ )?digital\ (still\ ?)?(camera|image)
    | (sony|minolta)\ dsc | samsung(\ csc|\ camera\ pictures)? | <(samsung|digimax|kenox|vluu)\b.*>
    | exif_jpeg_\w+ | exif\ jpeg | jpeg | dcim[\\/]\d{3}\w+([\\/].*)? | user\ ?comments?
    | default | untitled | picture | image | photo | camera | my\ beautiful\ picture | null
    | created\ with\ (the\ )?gimp.* | processed\ with\ (vsco|moldiv).* | file\ written\ by\ adobe.*
    | lead\ technologies.* | acd\ systems\ digital\ imaging
    | dcf\ 1\.0 | r:\ \d+\ g:\ \d+\ b:.*
    | oplus_\d+ | (?-i:cof|dav|mde|sdr|hdr|hdrpl|bty|rbt|nor|ptr|btf|bmd|edf|fbt|rpt)  # Phones' modes.
    | ([\w-]+\ ?[:=]\ ?(null|[-\d(][-\d.,()\ ]*);\ ?){3}.*  # Their filter settings.
    | [\w\ ]+:\ \w+\.(jpg|nef|tif)\ ([^:]*:){5}.*  # Nikon's software lists the file's name and the settings.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def clean(text: str) -> str:
    text = text[:MAX_TEXT].replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).strip()


def first_worded(texts: Iterable[str], make: str, model: str) -> str:
    return next(worded(texts, make, model), "")


def worded(texts: Iterable[str], make: str, model: str) -> Iterator[str]:
    """The texts that a person wrote: neither boilerplate nor just the camera's name."""
    camera = set(f"{make} {model} image".casefold().split())
    for text in map(clean, texts):
        is_name = set(text.casefold().split()) <= camera
        if (
            text.strip("\ufffd?-_.* ")
            and not is_name
            and not _BOILERPLATE.fullmatch(" ".join(text[:300].split()))
        ):
            yield text
