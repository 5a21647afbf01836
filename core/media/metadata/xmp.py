"""What an XMP packet or sidecar says of a photo."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from core.media.metadata.dates import parse_date
from core.media.metadata.tags import Tags, position, rating

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PREFIXES = {
    "http://purl.org/dc/elements/1.1": "dc",
    "http://ns.adobe.com/xap/1.0": "xmp",
    "http://ns.adobe.com/exif/1.0": "exif",
    "http://ns.adobe.com/tiff/1.0": "tiff",
    "http://ns.adobe.com/photoshop/1.0": "photoshop",
    "http://ns.adobe.com/lightroom/1.0": "lr",
    "http://www.digikam.org/ns/1.0": "digikam",
    "http://ns.microsoft.com/photo/1.0": "microsoft",
    "http://ns.microsoft.com/photo/1.2": "microsoft",
    "http://ns.microsoft.com/photo/1.2/t/Region#": "microsoft",
    "http://www.metadataworkinggroup.com/schemas/regions": "mwg",
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29": "iptc",
    "http://ns.acdsee.com/iptc/1.0": "acdsee",
}
_NESTED_KEYWORDS = {"dc:subject": "|", "lr:hierarchicalSubject": "|", "digikam:TagsList": "/"}
_NESTED_KEYWORDS["microsoft:LastKeywordXMP"] = "/"
# Programs copy control characters from EXIF into XMP, where they would end the parse.
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x?0+;")
_COORDINATE = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:,\s*(\d+(?:\.\d+)?))?(?:,\s*(\d+(?:\.\d+)?))?\s*([NSEW]?)")

Value = Element | str


class _Builder(TreeBuilder):
    """Keeps the root, so that a packet that breaks off still gives what came before."""

    root: Element | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        element = super().start(tag, attributes)
        if self.root is None:
            self.root = element
        return element

    def doctype(self, name: str, public: str, system: str) -> None:
        raise ParseError("XMP has no document type, and so no entities")


def read_xmp(packet: bytes) -> Tags:
    properties = _properties(packet)

    def texts(name: str) -> list[str]:
        return [text for value in properties.get(name, ()) for text in _texts(value)]

    def first(*names: str) -> str:
        return next((text for name in names for text in texts(name)), "")

    def date(*names: str) -> datetime | None:
        return next(filter(None, (parse_date(text) for name in names for text in texts(name))), None)

    def degrees(name: str) -> float | None:
        return _degrees(first(name), first(f"{name}Ref"))

    keywords = [
        level for name, mark in _NESTED_KEYWORDS.items() for path in texts(name) for level in path.split(mark)
    ]
    people = texts("iptc:PersonInImage")
    for name, field in (("mwg:Regions", "mwg:Name"), ("microsoft:RegionInfo", "microsoft:PersonDisplayName")):
        people += [person for regions in properties.get(name, ()) for person in _fields(regions, field)]
    return Tags(
        taken=date("exif:DateTimeOriginal", "photoshop:DateCreated"),
        created=date("exif:DateTimeDigitized", "xmp:CreateDate"),
        make=first("tiff:Make"),
        model=first("tiff:Model"),
        software=first("xmp:CreatorTool"),
        title=first("dc:title", "photoshop:Headline", "acdsee:caption"),
        caption=first("dc:description", "tiff:ImageDescription", "acdsee:notes", "exif:UserComment"),
        keywords=(*keywords, *people),
        rating=rating(_number(first("xmp:Rating"))),
        position=position(degrees("exif:GPSLatitude"), degrees("exif:GPSLongitude")),
    )


def _properties(packet: bytes) -> dict[str, list[Value]]:
    """Those of the photo itself. The same names occur deeper down, for the files that it was made from."""
    if b"\0" not in packet[:4]:  # Not UTF-16.
        packet = _NOT_XML.sub(b"", packet)
    builder = _Builder()
    with suppress(ParseError, ValueError, LookupError):
        XMLParser(target=builder).feed(packet.lstrip())
    properties: dict[str, list[Value]] = defaultdict(list)
    for rdf in builder.root.iter(f"{_RDF}RDF") if builder.root is not None else ():
        for description in rdf:
            for name, text in description.items():
                properties[_short(name)].append(text)
            for element in description:
                properties[_short(element.tag)].append(element)
    return properties


def _short(name: str) -> str:
    namespace, _, local = name[1:].partition("}")
    return f"{_PREFIXES.get(namespace.rstrip('/'))}:{local}"


def _texts(value: Value) -> list[str]:
    """A simple value or the items of a list, the default language first."""
    if isinstance(value, str):
        texts = [value]
    else:
        items = sorted(value.iter(f"{_RDF}li"), key=lambda item: item.get(_LANGUAGE) != "x-default")
        texts = [item.text or "" for item in items or [value]]
    return [text.strip() for text in texts if text.strip()]


def _fields(structure: Value, field: str) -> list[str]:
    found: list[Value] = []
    for element in () if isinstance(structure, str) else structure.iter():
        found += [text for name, text in element.items() if _short(name) == field]
        if _short(element.tag) == field:
            found.append(element)
    return [text for value in found for text in _texts(value)]


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _degrees(text: str, reference: str) -> float | None:
    """XMP puts the hemisphere after the number. Apple Photos gives it in a property of its own."""
    match = _COORDINATE.fullmatch(text)
    if not match:
        return None
    degrees = abs(float(match[1])) + float(match[2] or 0) / 60 + float(match[3] or 0) / 3600
    hemisphere = match[4] or reference[:1].upper()
    return -degrees if hemisphere in ("S", "W") or text.startswith("-") else degrees
