"""What IPTC records say of a photo."""

from collections import defaultdict

from core.media.metadata.dates import parse_date
from core.media.metadata.tags import Tags

_CHARACTER_SET = (1, 90)
_UTF_8 = b"\x1b%G"
_UNMARKED = "cp1252"  # Latin-1, with the quotes and dashes that Windows programs put in it.
_LONGEST_KEYWORD = 64
_TITLE, _KEYWORDS, _DATE, _TIME, _DIGITAL_DATE, _DIGITAL_TIME = 5, 25, 55, 60, 62, 63
_HEADLINE, _CAPTION = 105, 120
_IPTC_RESOURCE = b"\x04\x04"


def from_photoshop(resources: bytes) -> bytes:
    """The IPTC records among Photoshop's resources, which is where a JPEG keeps them."""
    position = 0
    while resources[position : position + 4] == b"8BIM" and position + 12 <= len(resources):
        start = position + 6 + (resources[position + 6] + 2) // 2 * 2 + 4
        size = int.from_bytes(resources[start - 4 : start])
        if resources[position + 4 : position + 6] == _IPTC_RESOURCE:
            return resources[start : start + size]
        position = start + size + size % 2
    return b""


def read_iptc(block: bytes) -> Tags:
    records = _records(block)
    encoding = "utf-8" if _UTF_8 in records[_CHARACTER_SET] else _UNMARKED

    def texts(number: int) -> list[str]:
        return [value.decode(encoding, errors="replace") for value in records[2, number]]

    def text(number: int) -> str:
        return "".join(texts(number)[:1])

    return Tags(
        taken=parse_date(f"{text(_DATE)} {text(_TIME)}"),
        created=parse_date(f"{text(_DIGITAL_DATE)} {text(_DIGITAL_TIME)}"),
        title=text(_TITLE) or text(_HEADLINE),
        caption=text(_CAPTION),
        keywords=tuple(texts(_KEYWORDS)),
    )


def garbled_forms(keyword: str) -> set[str]:
    """What unmarked records make of a keyword, when a program that keeps it in XMP writes it here too."""
    return {
        keyword.encode().decode(_UNMARKED, errors="replace"),
        keyword.encode(_UNMARKED, errors="replace").decode(_UNMARKED),
        keyword[:_LONGEST_KEYWORD],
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
