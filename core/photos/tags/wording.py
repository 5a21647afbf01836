"""Tells what a person wrote from what a camera or a program filled in."""

import re
import unicodedata
from collections.abc import Iterable

MAX_TEXT = 10_000

_BOILERPLATE = re.compile(
    r"""
    ([\w.,-]+\ ){0,3}digital\ (still\ )?(camera|image|photo)(\ [\w.-]*\d[\w.-]*)?
    | (sony\ dsc | samsung(\ csc|\ camera\ pictures)? | minolta\ dsc | exif_jpeg_\w+ | exif\ jpeg | jpeg)
    | <(samsung|digimax|kenox|vluu)\b.*>
    | (default | untitled | picture | image | photo | camera | (my\ )?beautiful\ picture | none | null)
    | (dcim[\\/]\d{3}\w+([\\/].*)? | user\ ?comments? | (created|edited)\ with\ .{0,30} | lead\ technologies.*)
    | (processed\ with\ (vsco|moldiv|rookie).* | acd\ systems\ digital\ imaging | file\ written\ by\ adobe.*)
    | (oplus_\d+ | \w{3}(_\w{3})*(hdr|dav|cof) | cof|dav|mde|sdr|hdr|bty|rbt|nor|ptr|dig|btf|bmd|edf|fbt|rpt|smart)
    | ([\w\ -]+[:=][^;:=]*;\s*){3,}.*
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def clean(text: str) -> str:
    text = text[:MAX_TEXT].replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).strip()


def first_worded(texts: Iterable[str], make: str, model: str) -> str:
    """The first that is not boilerplate, or the camera's name again."""
    camera = set(f"{make} {model}".casefold().split())
    for text in map(clean, texts):
        if text.strip("\ufffd?-_.* ") and not set(text.casefold().split()) <= camera:
            if not _BOILERPLATE.fullmatch(" ".join(text[:300].split())):
                return text
    return ""
