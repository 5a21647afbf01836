"""What EXIF says of a photo."""

from io import BytesIO

from core.media.metadata.boilerplate import first_worded
from core.media.metadata.dates import parse_date
from core.media.metadata.exif import Directory, Exif, Tag
from core.media.metadata.tags import Tags, position, rating

_LATITUDE, _LONGITUDE = 2, 4  # The tag before each gives its hemisphere.
_APPLE_NOTE = b"Apple iOS\0\0\1MM"
_CONTENT_ID = 0x0011


def read_exif(exif: Exif) -> Tags:
    main, camera = exif.main, exif.camera
    make, model = _text(main, Tag.MAKE), _text(main, Tag.MODEL)
    captions = (
        _text(main, Tag.DESCRIPTION),
        _windows_text(main, Tag.WINDOWS_COMMENT),
        _windows_text(main, Tag.WINDOWS_SUBJECT),
        _user_comment(camera.data(Tag.USER_COMMENT)),
    )
    return Tags(
        taken=parse_date(_text(camera, Tag.TAKEN)) or parse_date(_text(main, Tag.TAKEN)),
        created=parse_date(_text(camera, Tag.DIGITISED)),
        make=make,
        model=model,
        software=_text(main, Tag.SOFTWARE),
        title=_windows_text(main, Tag.WINDOWS_TITLE),
        caption=first_worded(captions, make, model),
        keywords=tuple(_windows_text(main, Tag.WINDOWS_KEYWORDS).split(";")),
        rating=rating(main.integer(Tag.RATING)),
        position=position(_degrees(exif.gps, _LATITUDE), _degrees(exif.gps, _LONGITUDE)),
        content_id=_apple_content_id(camera.data(Tag.MAKER_NOTE)),
    )


def _apple_content_id(note: bytes) -> str:
    """Apple's maker note is a directory whose offsets count from the note's start."""
    if not note.startswith(_APPLE_NOTE):
        return ""
    return _text(Directory(BytesIO(note), ">", "I", len(_APPLE_NOTE)), _CONTENT_ID)


def _text(directory: Directory, tag: int) -> str:
    return directory.data(tag).partition(b"\0")[0].decode(errors="replace").strip()


def _windows_text(directory: Directory, tag: int) -> str:
    return directory.data(tag).decode("utf-16-le", errors="replace").partition("\0")[0]


def _user_comment(data: bytes) -> str:
    """Its first eight bytes name the encoding; cameras fill it with their own data under no name."""
    label, text = data[:8], data[8:]
    if label == b"UNICODE\0":
        encoding = "utf-16-be" if text[::2].count(0) > text[1::2].count(0) else "utf-16"
        return text.decode(encoding, errors="replace").partition("\0")[0]
    return text.partition(b"\0")[0].decode(errors="replace") if label == b"ASCII\0\0\0" else ""


def _degrees(gps: Directory, tag: int) -> float | None:
    parts = gps.numbers(tag)[:3]
    if not parts:
        return None
    degrees = sum(part / 60**place for place, part in enumerate(parts))
    return -abs(degrees) if gps.data(tag - 1)[:1].upper() in (b"S", b"W") else degrees
