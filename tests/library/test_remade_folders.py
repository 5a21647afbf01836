"""A library folder that was deleted and made again is told from a disk that was unplugged."""

import shutil
import subprocess

import pytest

from core.engine import Engine
from tests.library.namespaces import run_in_namespace
from tests.library.pictures import names, picture


@pytest.mark.parametrize("case", ["empty", "refilled", "seen gone", "format 2"])
def test_a_folder_that_was_made_again_has_lost_its_old_photos(library, home, album, case):
    if case == "format 2":
        with library.catalogue.transaction() as db:
            db.execute("UPDATE directories SET disk = substr(disk, 1, instr(disk || x'0a', x'0a') - 1)")
    (home / "new").mkdir()  # Made first, so that it has another inode.
    shutil.rmtree(album)
    if case == "seen gone":
        library.indexer.run()
    (home / "new").rename(album)
    new = [picture(album / "new.jpg", 20).name] if case == "refilled" else []
    library.indexer.run(quick=True, workers=1)
    assert (names(library), library.folders.all()[0].offline) == (new, False)


def keeps_the_photos_of_unmounted_disks(home):
    for kind, source in [("card", ["-t", "tmpfs", "card"]), ("bound", ["--bind", home / "deep/source"])]:
        (home / "deep/source").mkdir(parents=True, exist_ok=True)
        (place := home / kind).mkdir()
        subprocess.run(["mount", *source, place], check=True)
        picture(place / "a.jpg", 1)
        picture(place / "b.jpg", 2)
        with Engine(home / f"{kind} library", home / "no-model") as engine:
            engine.folders.add(place)
            engine.indexer.run(quick=True, workers=1)
            for command in (["umount", place], ["mount", "-t", "tmpfs", "other", place]):
                subprocess.run(command, check=True)
                engine.indexer.run(quick=True)
                assert names(engine, "offline") == ["a.jpg", "b.jpg"], (kind, command)


def test_a_bare_mount_point_or_another_card_is_no_folder_made_again(tmp_path):
    run_in_namespace(keeps_the_photos_of_unmounted_disks, tmp_path)
