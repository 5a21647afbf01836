import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.media.metadata.exif import Exif
from core.media.metadata.exif_tags import read_exif
from core.media.metadata.iptc import read_iptc
from core.media.same_shot import check_companions
from tests.photos.metadata.conftest import NOON, TAKEN, TAKEOUT, jpeg
from tests.photos.samples import (
    bag,
    box,
    dng,
    encode,
    exif,
    png_chunk,
    scene,
    tiff,
    with_chunk,
    with_iptc,
    with_segment,
    xmp,
)


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "HEIF", "AVIF", "PNG"])
def test_exif_and_xmp_in_each_container(read, format):
    packet = xmp(attributes='xmp:Rating="4"', subject=["tram"])
    tags = exif(
        {271: "NIKON CORPORATION", 272: "NIKON D70"}, TAKEN, {1: "S", 2: (33, 30, 0), 3: "W", 4: (70, 15, 0)}
    )
    data = encode(scene(), format, exif=tags, xmp=packet)
    if format == "PNG":
        data = (
            data[:-12]
            + png_chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(packet))
            + data[-12:]
        )
    found = read(data)
    assert (found.taken, found.camera, found.keywords, found.rating) == (NOON, "NIKON D70", ("tram",), 4)
    assert (found.latitude, found.longitude, found.from_camera) == (-33.5, -70.25, True)


@pytest.mark.parametrize("compressed", [False, True])
def test_jpeg_xl(read, compressed):
    options = {"exif": exif((), TAKEN), "xmp": xmp(subject=["tram"]), "compress_metadata": compressed}
    found = read(encode(scene(), "JXL", use_container=True, **options))
    assert (found.taken, found.keywords) == (NOON, ("tram",))


MAIN = {271: "Acme", 272: "One", 700: xmp(subject=["tram"])}
CANON = (
    bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CMT1", tiff(MAIN)) + box(b"CMT2", tiff(TAKEN))
)
PREVIEW = jpeg(exif=exif({271: "Acme", 272: "One"}, TAKEN), xmp=MAIN[700])
LAYOUTS = {
    "a.tif": tiff(MAIN | {0x8769: TAKEN}),
    "a.dng": dng(tags=MAIN | {0x8769: TAKEN}),
    "a.orf": b"IIRO" + tiff(MAIN | {0x8769: TAKEN})[4:],
    "a.rw2": b"IIU\0" + tiff(MAIN | {0x8769: TAKEN})[4:],
    "a.raf": b"FUJIFILMCCD-RAW ".ljust(84) + (92).to_bytes(4) + len(PREVIEW).to_bytes(4) + PREVIEW,
    "a.cr3": box(b"ftyp", b"crx \0\0\0\1")
    + box(b"moov", box(b"uuid", CANON))
    + box(b"uuid", bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + MAIN[700]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_tiff_and_the_layouts_of_raw_files(read, name):
    found = read({name: LAYOUTS[name]})
    assert (found.taken, found.camera, found.keywords) == (NOON, "Acme One", ("tram",))


def test_png_metadata_as_imagemagick_writes_it(read):
    block = exif((), TAKEN)
    text = f"\nexif\n{len(block):8}\n{block.hex()}\n".encode()
    chunk = png_chunk(b"zTXt", b"Raw profile type exif\0\0" + zlib.compress(text))
    assert read(with_chunk(encode(scene(), "PNG"), chunk)).taken == NOON


def test_xmp_that_is_too_long_for_one_jpeg_segment(read):
    packet, data = xmp(subject=["tram"]), jpeg()
    for offset in (0, 300):
        start = (
            b"http://ns.adobe.com/xmp/extension/\0" + b"A" * 32 + len(packet).to_bytes(4) + offset.to_bytes(4)
        )
        data = with_segment(data, 0xE1, start + (packet[offset:] if offset else packet[:300]))
    assert read(data).keywords == ("tram",)


@pytest.mark.parametrize(
    "records, word",
    [
        ([((2, 25), "Spaß".encode("latin-1"))], "Spaß"),
        ([((2, 25), "München".encode())], "München"),
        ([((1, 90), b"\x1b%G"), ((2, 25), "東京".encode())], "東京"),
    ],
)
def test_iptc_in_latin_1_or_utf_8(read, records, word):
    dates = [((2, 55), b"20190512"), ((2, 60), b"123005+0900")]
    found = read(with_iptc(jpeg(), *records, *dates, ((2, 120), records[-1][1]), ((2, 5), b"Title")))
    assert (found.keywords, found.caption, found.title, found.taken) == ((word,), word, "Title", NOON)


def test_a_keyword_that_iptc_garbles_and_xmp_has_is_listed_once(read):
    data = with_iptc(jpeg(xmp=xmp(subject=["Výlet"])), ((2, 25), "Výlet".encode()), ((2, 25), b"tram"))
    assert read(data).keywords == ("Výlet", "tram")


def test_what_windows_explorer_writes(read):
    texts = {0x9C9B: "Žižkov", 0x9C9C: "By night", 0x9C9E: "tram; tower"}
    found = read(
        jpeg(exif=exif({tag: f"{text}\0".encode("utf-16-le") for tag, text in texts.items()} | {0x4746: 5}))
    )
    assert (found.title, found.caption, found.keywords, found.rating) == (
        "Žižkov",
        "By night",
        ("tram", "tower"),
        5,
    )


@pytest.mark.parametrize(
    "comment, caption",
    [
        (b"ASCII\0\0\0Tram 28  ", "Tram 28"),
        (b"UNICODE\0" + "Inês".encode("utf-16-be"), "Inês"),
        (b"UNICODE\0" + "Inês".encode("utf-16-le"), "Inês"),
        (b"UNICODE\0" + "東京".encode("utf-16-be"), "東京"),
        (b"UNICODE\0" + "Москва".encode("utf-16-le"), "Москва"),
        (b"ASCII\0\0\0Caf\xe9", "Café"),
        (bytes(8) + b"\x12\x99junk", ""),
    ],
)
def test_user_comments(read, comment, caption):
    assert read(jpeg(exif=exif((), {0x9286: comment}))).caption == caption


def test_nested_keywords_and_faces(read):
    faces = """
    <mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>
      <rdf:li><rdf:Description mwg-rs:Name="Ana" mwg-rs:Type="Face"/></rdf:li>
      <rdf:li rdf:parseType="Resource"><mwg-rs:Name>Rui</mwg-rs:Name></rdf:li>
    </rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>
    <MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
      <rdf:li MPReg:PersonDisplayName="Eva"/>
    </rdf:Bag></MPRI:Regions></MP:RegionInfo>"""
    nested = bag("lr:hierarchicalSubject", ["Places|Lisbon"]) + bag("digiKam:TagsList", ["Animals/Cat"])
    found = read(jpeg(xmp=xmp(faces + nested, subject=["lisbon", "AC/DC"])))
    assert found.keywords == ("lisbon", "AC/DC", "Places", "Animals", "Cat", "Ana", "Rui", "Eva")


def test_the_default_language_is_the_caption_and_an_ingredients_tags_are_not_ours(read):
    body = f"""<dc:description><rdf:Alt><rdf:li xml:lang="pt">Elétrico</rdf:li>
    <rdf:li xml:lang="x-default">Tram &amp; hill</rdf:li></rdf:Alt></dc:description>
    <xmpMM:Pantry><rdf:Bag><rdf:li><rdf:Description xmp:Rating="1">{bag("dc:subject", ["logo"])}
    </rdf:Description></rdf:li></rdf:Bag></xmpMM:Pantry>"""
    found = read(jpeg(xmp=xmp(body)))
    assert (found.caption, found.keywords, found.rating) == ("Tram & hill", (), None)


def test_a_raw_its_jpeg_and_their_sidecars_pool_what_they_know(read):
    found = read(
        {
            "a.JPG": jpeg(xmp=xmp(attributes='xmp:Rating="0"', subject=["jpeg"])),
            "a.dng": dng(tags={700: xmp(attributes='xmp:Rating="2"', subject=["raw"]), 0x8769: TAKEN}),
            "a.xmp": xmp(
                attributes='exif:GPSLatitude="38,42.6N" exif:GPSLongitude="9,8,24W"', subject=["both"]
            ),
            "a.dng.XMP": xmp(subject=["darktable"]),
        }
    )
    assert set(found.keywords) == {"jpeg", "raw", "both", "darktable"}
    assert (found.rating, found.taken) == (2, NOON)
    assert (found.latitude, found.longitude) == pytest.approx((38.71, -9.14))


@pytest.mark.parametrize("stars", [-1, 0, 5])
def test_a_sidecars_rating_wins(read, stars):
    files = {
        "a.jpg": jpeg(xmp=xmp(attributes='xmp:Rating="3"')),
        "a.xmp": xmp(attributes=f'xmp:Rating="{stars}"'),
    }
    assert read(files).rating == stars


SIDECAR = xmp(subject=["Inês"]).decode()


@pytest.mark.parametrize(
    "content",
    [
        SIDECAR.encode("utf-8-sig"),
        SIDECAR.encode("utf-16"),
        b'\r\n<?xml version="1.0" encoding="ISO-8859-1"?>' + SIDECAR.encode("latin-1"),
        SIDECAR.replace("dc:", "d:").replace(":dc=", ":d=").encode(),
        SIDECAR.replace("ê", "e\u0302").encode(),
        SIDECAR.encode() + bytes(100),
        SIDECAR.encode()[:-30],
        xmp(attributes='xmp:Label="a\0\x1b&#x0;"', subject=["Inês\xa0"]),
    ],
    ids=["bom", "utf-16", "declared", "another prefix", "decomposed", "padded", "cut", "controls"],
)
def test_sidecars_as_programs_save_them(read, content):
    assert read({"a.jpg": jpeg(), "a.jpg.xmp": content}).keywords == ("Inês",)


@pytest.mark.parametrize("name", ["a.xmp", "a.jpg.json"])
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"[1]",
        b"[" * 9999,
        b'{"description": "another program"}',
        b'{"geoData": 7, "people": 1}',
        b'<!DOCTYPE x [<!ENTITY e "word">]>' + xmp(subject=["&e;"]),
    ],
    ids=range(7),
)
def test_a_useless_sidecar_costs_nothing(read, name, content):
    found = read({"a.jpg": jpeg(exif=exif((), TAKEN), xmp=xmp(subject=["tram"])), name: content})
    assert (found.taken, found.keywords, found.caption) == (NOON, ("tram",), "")


def test_takeout(read, far_east):
    found = read({"a.jpg": jpeg(), "a.jpg.supplemental-metadata.json": json.dumps(TAKEOUT).encode()})
    assert (found.caption, found.title, found.keywords) == ("Tram 28", "", ("Inês",))
    assert (found.latitude, found.longitude, found.taken) == (38.71, -9.14, NOON.replace(hour=11))


@pytest.mark.parametrize(
    "text",
    [
        "OLYMPUS DIGITAL CAMERA         ",
        "SONY DSC",
        "<KENOX S630  / Samsung S630>",
        "DCIM\\100GOPRO\\GOPR01.JPG",
        "Acme One",
        "   ",
        "dav",
        "Exif_JPEG_420",
        "filter: 0; fileterIntensity: 0.0; filterMask: 0; module: photo",
    ],
)
def test_boilerplate_is_no_caption(read, text):
    packet = xmp(bag("dc:description", [text.replace("<", "&lt;")]))
    assert read(jpeg(exif=exif({270: text, 271: "Acme", 272: "One"}), xmp=packet)).caption == ""


@pytest.mark.parametrize(
    "text", ["My first digital camera", "Dav", "Left: Ana; middle: Rui; right: Eva;", "2019"]
)
def test_a_persons_words_are_a_caption(read, text):
    assert read(jpeg(exif=exif({270: text}))).caption == text


def test_an_edited_copy_is_not_from_the_camera(read):
    assert not read(jpeg(exif=exif({272: "One", 305: "GIMP 2.10"}, TAKEN))).from_camera


def test_one_broken_tag_does_not_hide_the_others(read):
    tags = tiff({270: "a long description", 0x8769: TAKEN})
    broken = tags.replace(b"\x13\0\0\0\x08\0\0\0", b"\x13\0\0\0\xff\xff\xff\x7f")
    found = read(with_segment(jpeg(), 0xE1, b"Exif\0\0" + broken))
    assert (found.caption, found.taken) == ("", NOON)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(4, 400), st.integers(0, 255)), max_size=6), st.binary(max_size=40))
def test_damaged_exif_and_iptc_give_sane_values_or_none(changes, junk):
    block = bytearray(exif({270: "Tram", 0x4746: 3}, TAKEN, {1: "N", 2: (38, 42, 0), 3: "W", 4: (9, 8, 0)}))
    for position, value in changes:
        block[position % len(block)] = value
    for tags in (read_exif(Exif.from_bytes(bytes(block))), read_iptc(b"\x1c\2\x37" + junk)):
        assert tags.rating in (None, -1, 0, 1, 2, 3, 4, 5)
        assert tags.position is None or abs(tags.position[0]) <= 90
        assert tags.taken is None or 1826 <= tags.taken.start.year < 2200


@pytest.mark.parametrize("orientation, box", [(1, (0.1, 0.2, 0.2, 0.4)), (6, (0.4, 0.1, 0.4, 0.2))])
def test_faces_lie_on_the_upright_picture_and_pets_are_no_people(read, orientation, box):
    faces = """
    <mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>
      <rdf:li><rdf:Description mwg-rs:Name="Ana" mwg-rs:Type="Face">
        <mwg-rs:Area xmlns:a="http://ns.adobe.com/xmp/sType/Area#" a:x="0.2" a:y="0.4" a:w="0.2" a:h="0.4"/>
      </rdf:Description></rdf:li>
      <rdf:li mwg-rs:Name="Rex" mwg-rs:Type="Pet"/>
    </rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>
    <MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
      <rdf:li MPReg:PersonDisplayName="Ana" MPReg:Rectangle="0.1, 0.2, 0.2, 0.4"/>
      <rdf:li MPReg:PersonDisplayName="Eva" MPReg:Rectangle="0.6, 0.6, 0.2, 0.2"/>
    </rdf:Bag></MPRI:Regions></MP:RegionInfo>"""
    found = read({"a.jpg": jpeg(exif=exif({274: orientation})), "a.xmp": xmp(faces)})
    assert found.people == tuple(face.name for face in found.face_regions) == ("Ana", "Eva")
    assert found.face_regions[0][1:] == pytest.approx(box)


@pytest.mark.parametrize(
    "flag", ['digiKam:PickLabel="1"', 'xmlns:dm="http://ns.adobe.com/xmp/1.0/DynamicMedia/" dm:pick="-1"']
)
def test_rejects(read, flag):
    assert read(jpeg(xmp=xmp(attributes=f'xmp:Rating="2" {flag}'))).rating == -1


def test_darktables_second_edit_pairs_and_its_bookkeeping_is_no_tag(read):
    nested = bag("lr:hierarchicalSubject", ["darktable|format|jpg"])
    sidecar = xmp(nested, 'xmp:Rating="-1"', subject=["darktable", "format", "jpg", "tram"])
    found = read({"a.jpg": jpeg(), "a_01.jpg.xmp": sidecar})
    assert (found.keywords, found.rating) == (("tram",), None)


def test_explorers_subject_and_comment_are_kept_beside_a_caption(read):
    texts = {0x9C9C: "By night\0".encode("utf-16-le"), 0x9C9F: "Lisbon\0".encode("utf-16-le")}
    found = read(jpeg(exif=exif({270: "Tram"} | texts)))
    assert (found.caption, found.notes) == ("Tram", ("By night", "Lisbon"))


@pytest.mark.parametrize("photo, name", [("a.jpg", "a.json"), ("a-EFFECTS-bearbeitet.jpg", "a.jpg.json")])
def test_takeouts_other_names(read, photo, name):
    found = read({photo: jpeg(), name: json.dumps(TAKEOUT | {"favorited": True}).encode()})
    assert (found.people, found.favourite) == (("Inês",), True)


def test_another_programs_json_is_no_companion(tmp_path):
    (tmp_path / "a.jpg").write_bytes(jpeg())
    (tmp_path / "a.json").write_text('{"shapes": []}')
    assert check_companions(tmp_path / "a.jpg", [tmp_path / "a.json"]).companions == ()
