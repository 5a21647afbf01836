"""The app's sample photos, by their subjects."""

import csv

from PIL import Image

import resources

FOLDER = resources.FOLDER / "samples"


def photo_of(subject: str) -> Image.Image:
    """Only the pixels, so that no caption gives the subject away."""
    with (FOLDER / "credits.csv").open(encoding="utf-8") as credits:
        name = next(row["file"] for row in csv.DictReader(credits) if row["subject"] == subject)
    with Image.open(FOLDER / name) as image:
        return Image.frombytes("RGB", image.size, image.convert("RGB").tobytes())
