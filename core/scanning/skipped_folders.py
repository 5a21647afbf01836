"""Which folders hold no photos of the user's, and which belong to another app."""

from pathlib import PurePath

LIBRARY_MARKER = "catalogue.sqlite"

_SKIPPED_NAMES = frozenset(
    {
        *("$recycle.bin", "recycler", "#recycle", "@recycle", "network trash folder"),
        *("@eadir", "@__thumb", "#snapshot", "@recently-snapshot", "__macosx"),
        *("system volume information", "lost+found", "ipod photo cache"),
    }
)
# Lightroom's previews, and Photos' store of pictures that others sent in Messages.
_SKIPPED_ENDINGS = (".lrdata", ".lrcat-data", "syndication.photoslibrary")

# By a library's ending, the folders in it that hold originals. The rest is previews and databases.
_APPLE_ORIGINALS = ("originals", "masters")
_ORIGINALS = {
    ".photoslibrary": _APPLE_ORIGINALS,
    ".photolibrary": _APPLE_ORIGINALS,
    ".migratedphotolibrary": _APPLE_ORIGINALS,
    ".aplibrary": _APPLE_ORIGINALS,
    ".cocatalog": ("originals",),
    ".lrlibrary": None,  # Its originals lie deeper, and its previews have no picture's extension.
}


def is_skipped_folder(parent_name: str, name: str) -> bool:
    name, parent_name = name.lower(), parent_name.lower()
    if name.startswith(".") or name in _SKIPPED_NAMES or name.endswith(_SKIPPED_ENDINGS):
        return True
    if (parent_name, name) == ("captureone", "cache"):
        return True
    originals = _ORIGINALS.get(_ending(parent_name))
    return originals is not None and name not in originals


def holds_own_files(name: str) -> bool:
    """False for the top of another app's library, where loose pictures are that app's."""
    return _ORIGINALS.get(_ending(name.lower())) is None


def foreign_library(path: PurePath) -> PurePath | None:
    """The library of another app that the file lies in. Taking a file out of one damages it."""
    return next((folder for folder in path.parents if _ending(folder.name.lower()) in _ORIGINALS), None)


def _ending(name: str) -> str:
    return ".photolibrary" if name == "iphoto library" else name[name.rfind(".") :]
