"""Builds the files of a shot, each stating the time, camera and identifier that it is given."""

import struct
from datetime import datetime

import numpy as np
from PIL import Image

from tests.photos.samples import box, dng, encode, exif

NOON = "2016:04:02 12:00:00"
GRAIN = Image.fromarray(np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8))


def still(taken=NOON, camera=("Acme", "One"), content_id="", format="JPEG", **options):
    details = {0x9003: taken}
    if content_id:
        text = content_id.encode() + b"\0"
        details[0x927C] = b"Apple iOS\0\0\1MM" + struct.pack(">HHHIII", 1, 0x11, 2, len(text), 32, 0) + text
    return encode(GRAIN, format, exif=exif({271: camera[0], 272: camera[1]}, details), **options)


def raw(taken=NOON, camera=("Acme", "One"), description=""):
    return dng(tags={270: description, 271: camera[0], 272: camera[1], 0x8769: {0x9003: taken}})


def video(seconds=3, taken=NOON, **keys):
    created = int((datetime.strptime(taken, "%Y:%m:%d %H:%M:%S") - datetime(1904, 1, 1)).total_seconds())
    header = struct.pack(">5I", 0, created, created, 600, round(600 * seconds)) + bytes(80)
    names = [box(b"mdta", f"com.apple.quicktime.{key.replace('_', '.')}".encode()) for key in keys]
    values = [
        box(number.to_bytes(4), box(b"data", struct.pack(">II", 1, 0) + value.encode()))
        for number, value in enumerate(keys.values(), 1)
    ]
    meta = box(b"keys", len(keys).to_bytes(8) + b"".join(names)) + box(b"ilst", b"".join(values))
    movie = box(b"mvhd", header) + box(b"meta", meta)
    return box(b"ftyp", b"qt  \0\0\0\0") + box(b"mdat", bytes(50)) + box(b"moov", movie)


def fragmented_video(seconds):
    track = box(b"tkhd", struct.pack(">6I", 0, 0, 0, 1, 0, 0))
    track += box(b"mdia", box(b"mdhd", struct.pack(">5I", 0, 0, 0, 1000, 0)))
    run = box(b"tfhd", (1).to_bytes(8)) + box(b"tfdt", b"\1\0\0\0" + (1000 * seconds).to_bytes(8))
    return box(b"moov", box(b"mvhd", bytes(100)) + box(b"trak", track)) + box(b"moof", box(b"traf", run))


def cut(data, share, zeros=False):
    start = data[: round(len(data) * share)]
    return start.ljust(len(data), b"\0") if zeros else start
