"""What a file's name says about it. The name picks which files to look at; the content decides the format."""

from enum import IntEnum, auto


class Role(IntEnum):
    PICTURE = auto()
    RAW = auto()
    VIDEO = auto()
    SIDECAR = auto()
    TAKEOUT = auto()


# What a camera or a phone writes beside a RAW file or a Live Photo's video, the likeliest first.
CAMERA_EXTENSIONS = ("jpg", "jpeg", "heic", "heif", "hif")

_EXTENSIONS = {
    Role.PICTURE: "jpg jpeg jpe jfif mpo png apng webp gif bmp tif tiff heic heif hif avif jxl psd psb "
    "jp2 j2k jpf jpx tga ppm pgm pbm pnm pcx qoi",
    Role.RAW: "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl "
    "sr2 srf srw",
    Role.VIDEO: "3g2 3gp avi flv m2ts m4v mkv mov mp mp4 mpeg mpg mts webm wmv",
    Role.SIDECAR: "xmp aae",
    Role.TAKEOUT: "json",
}
ROLES = {extension: role for role, extensions in _EXTENSIONS.items() for extension in extensions.split()}


def role_of(name: str) -> Role | None:
    stem, _, extension = name.rpartition(".")
    return ROLES.get(extension.lower()) if stem and name[0] != "." else None


def is_photo_name(name: str) -> bool:
    return role_of(name) in (Role.PICTURE, Role.RAW)
