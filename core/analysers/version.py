"""What made a photo's codes. Codes of another version are never searched; they are made again."""

import xxhash

import resources
from core.models.siglip.file_names import PREPARED_VERSION


def _version(recipe: str, *files: str) -> str:
    digest = xxhash.xxh3_64(recipe.encode())
    for name in files:
        digest.update((resources.FOLDER / name).read_bytes())
    return digest.hexdigest()[:8]


# Raise a number when the code that makes or lays out those codes changes.
QUICK_VERSION = _version(f"3 {PREPARED_VERSION}", "attributes.npz", "patches.npz")
DETAIL_VERSION = _version("4", "fisher.npz", "keypoints.npz", "look.npz")
