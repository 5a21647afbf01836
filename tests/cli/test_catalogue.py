"""`lookalike catalogue`, and the note that follows a repair."""

from pathlib import Path

from tests.upgrades.conftest import unpack_format_2


def test_a_damaged_catalogue_is_noted_until_it_is_discarded(lookalike, with_photos, indexed):
    indexed.close()
    with open(indexed.catalogue.folder / "catalogue.sqlite", "r+b") as file:
        file.seek(file.seek(0, 2) // 2 // 65536 * 65536)
        file.write(b"\xff" * 65536)
    assert "Repairing the library" in lookalike("status").err
    listing = lookalike("catalogue", "--json")
    [old] = listing.json["old"]
    damaged = Path(old["path"])
    assert old["bytes"] == damaged.stat().st_size
    assert listing.err.startswith(f"{damaged}: the catalogue was damaged")
    assert "`lookalike catalogue discard`" in listing.err
    assert lookalike("catalogue").lines[0].startswith(str(damaged))

    discarded = lookalike("catalogue", "discard")
    assert discarded.lines == [f"Deleted {damaged}"] and not discarded.err and not damaged.exists()
    after = lookalike("status", "--json")
    assert not after.err and not after.json["problems"]
    assert lookalike("catalogue").err == "No old catalogue is kept.\n"


def test_the_copy_from_before_an_upgrade_is_listed_and_discarded(lookalike, tmp_path):
    unpack_format_2(tmp_path)
    photos = lookalike("status", "--json").json["photos"]
    listing = lookalike("catalogue", "list", "--json")
    [old] = listing.json["old"]
    assert not listing.err
    assert lookalike("catalogue", "discard", "--json").json == {"deleted": [old["path"]]}
    assert not Path(old["path"]).exists() and lookalike("status", "--json").json["photos"] == photos > 0
