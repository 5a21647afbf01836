"""Writes copies with companions and tags, and records what each was given, to judge the app's choices by."""

import os
import random
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from core.duplicates.review import Reviewer
from desktop_app.state.duplicate_choices import DuplicateChoices
from tests.photos.samples import box, encode, tiff, with_segment, xmp

TAGS = {
    "caption": ("<dc:description>{}</dc:description>", ["At the lake", "Grandma turns ninety"]),
    "title": ("<dc:title>{}</dc:title>", ["Lake", "Birthday"]),
    "keyword": ("<dc:subject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></dc:subject>", ["Anna", "Ben"]),
    "rating": ("<xmp:Rating>{}</xmp:Rating>", [2, 5]),
    "date": ("<exif:DateTimeOriginal>{}</exif:DateTimeOriginal>", ["1998-07-01T10:00", "2004-02-03T09:30"]),
    "place": (
        "<exif:GPSLatitude>{}N</exif:GPSLatitude><exif:GPSLongitude>9,5E</exif:GPSLongitude>",
        [48, 52],
    ),
    "edit": ("<photoshop:History>{}</photoshop:History>", ["exposure +1", "exposure +2"]),  # Sidecars only.
}


def tagged(**tags):
    return xmp("".join(TAGS[name][0].format(value) for name, value in sorted(tags.items())))


def jpeg(seed, width=320, **tags):
    """Each seed is another picture."""
    noise = Image.frombytes("RGB", (24, 18), random.Random(seed).randbytes(24 * 18 * 3))
    whole = noise.resize((320, 240), Image.Resampling.BICUBIC)
    data = encode(whole.resize((width, width * 3 // 4), Image.Resampling.LANCZOS), quality=92, subsampling=0)
    return with_segment(data, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + tagged(**tags)) if tags else data


def raw(number):
    """RAW files of one size, which differ only in the middle."""
    return tiff({273: ("at", bytes(4000) + bytes([number]) + bytes(4000)), 50706: b"\1\4\0\0"})


def video(number):
    return box(b"ftyp", b"qt  \0\0\0\0qt  ") + box(b"mdat", bytes(2000) + bytes([number]) + bytes(2000))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def choices_for(engine):
    """As the duplicates page starts out."""
    choices = DuplicateChoices()
    choices.start_over(reviewer(engine).review_all(engine.duplicates.groups()))
    return choices


def reviewer(engine):
    return Reviewer(engine.catalogue, engine.files.gathered)


@dataclass
class Ledger:
    """By a photo's path: the facts that each of its files was written with."""

    files: dict[Path, dict[Path, set]] = field(default_factory=dict)

    def facts(self, photos, gone=()):
        """What these photos have in files that can still be reached."""
        return {
            fact
            for photo in photos
            if _survives(photo, gone)
            for path, facts in self.files[photo].items()
            if _survives(path, gone)
            for fact in facts
        }

    def lost_with(self, going):
        staying = self.files.keys() - going
        gone = {path for photo in going for path in self.files[photo]}
        return self.facts(going) - self.facts(staying, gone)


def _survives(path, gone):
    return path not in gone and Path(os.path.realpath(path)) not in gone


def add_random_copies(ledger, roots, seed):
    """Two to five copies of one picture, in folders of their own below either root."""
    chance, earlier = random.Random(seed), []

    def some_tags(names):
        return {name: chance.choice(TAGS[name][1]) for name in chance.sample(names, chance.randint(1, 2))}

    def put(path, content, facts):
        """Writes a file, or now and then links to an earlier one of its kind in the other root."""
        root = path.parents[1]
        targets = [one for one in earlier if one[0].suffix == path.suffix and one[0].parents[1] != root]
        if targets and chance.random() < 0.25:
            target, facts = chance.choice(targets)
            path.parent.mkdir(parents=True, exist_ok=True)
            chance.choice([os.symlink, os.link])(target, path)
        else:
            when = 1_600_000_000 + chance.randrange(10**6)
            os.utime(write(path, content), (when, when))
            facts = {(seed, *fact) for fact in facts}
            earlier.append((path, facts))
        ledger.files.setdefault(path.with_suffix(".jpg"), {})[path] = facts

    usual = chance.choice([{}, some_tags(list(TAGS)[:-1])])
    for number in range(chance.randint(2, 5)):
        path = chance.choice(roots) / f"{seed}-{number}" / "shot.jpg"
        tags = some_tags(list(TAGS)[:-1]) if chance.random() < 0.2 else usual
        width = chance.choice([320, 320, 320, 240])
        put(path, jpeg(seed, width, **tags), {("pixels", 240), ("pixels", width), *tags.items()})
        for suffix, make in ((".dng", raw), (".mov", video)):
            if chance.random() < 0.2:
                content = make(chance.randrange(2))
                put(path.with_suffix(suffix), content, {(suffix, content)})
        if chance.random() < 0.3:
            tags = some_tags(list(TAGS))
            put(path.with_suffix(".xmp"), tagged(**tags), tags.items())
