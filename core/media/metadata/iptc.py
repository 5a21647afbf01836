"""What IPTC records say of a photo."""

from collections import defaultdict

from core.media.metadata.dates import parse_date
from core.media.metadata.tags import Tags, TypedPlace
from core.media.text_encoding import decode_text

_CHARACTER_SET = (1, 90)
_UTF_8 = b"\x1b%G"
_LONGEST_KEYWORD = 64  # Bytes.
_TITLE, _KEYWORDS, _DATE, _TIME, _DIGITAL_DATE, _DIGITAL_TIME = 5, 25, 55, 60, 62, 63
_CITY, _LOCATION, _STATE, _COUNTRY, _HEADLINE, _CAPTION = 90, 92, 95, 101, 105, 120
_AUTHOR, _COPYRIGHT = 80, 116
_IPTC_RESOURCE = 1028


def photoshop_resource(resources: bytes, wanted: int) -> bytes:
    """One of the numbered blocks in which Photoshop keeps metadata, in its own files and in others."""
    position = 0
    while resources[position : position + 4] == b"8BIM" and position + 12 <= len(resources):
        start = position + 6 + (resources[position + 6] + 2) // 2 * 2 + 4
        size = int.from_bytes(resources[start - 4 : start])
        if int.from_bytes(resources[position + 4 : position + 6]) == wanted:
            return resources[start : start + size]
        position = start + size + size % 2
    return b""


def from_photoshop(resources: bytes) -> bytes:
    """The IPTC records among Photoshop's resources, which is where a JPEG keeps them."""
    return photoshop_resource(resources, _IPTC_RESOURCE)


def read_iptc(block: bytes) -> Tags:
    records = _records(block)
    is_marked = _UTF_8 in records[_CHARACTER_SET]

    def texts(number: int) -> list[str]:
        # A record has a longest length, at which programs cut it even within a character.
        return [
            value.decode(errors="ignore") if is_marked else decode_text(value) for value in records[2, number]
        ]

    def text(number: int) -> str:
        return "".join(texts(number)[:1])

    return Tags(
        taken=parse_date(f"{text(_DATE)} {text(_TIME)}"),
        created=parse_date(f"{text(_DIGITAL_DATE)} {text(_DIGITAL_TIME)}"),
        title=text(_TITLE) or text(_HEADLINE),
        caption=text(_CAPTION),
        notes=(text(_HEADLINE),),
        credits=(*texts(_AUTHOR), text(_COPYRIGHT)),
        keywords=tuple(texts(_KEYWORDS)),
        place=TypedPlace(*map(text, (_LOCATION, _CITY, _STATE, _COUNTRY))),
    )


def garbled_forms(keyword: str) -> set[str]:
    """How an XMP keyword can come out in IPTC: cut short, or with "?" for letters that Latin-1 lacks."""
    cut = keyword.encode(errors="replace")[:_LONGEST_KEYWORD]
    return {
        decode_text(keyword.encode("cp1252", errors="replace")),
        keyword[:_LONGEST_KEYWORD],
        cut.decode(errors="ignore"),
        decode_text(cut),
    } - {keyword}


def _records(block: bytes) -> dict[tuple[int, int], list[bytes]]:
    records = defaultdict(list)
    position = 0
    while position + 5 <= len(block) and block[position] == 0x1C:
        start, size = position + 5, int.from_bytes(block[position + 3 : position + 5])
        if size & 0x8000:  # Then it counts the bytes of the real size.
            start, size = start + size - 0x8000, int.from_bytes(block[start : start + size - 0x8000])
        records[block[position + 1], block[position + 2]].append(block[start : start + size])
        position = start + size
    return records
