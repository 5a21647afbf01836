"""Trashing a copy never takes away anything that the kept ones lack."""

import os
import random
import shutil
from datetime import datetime

import pytest
from PIL import Image

from core.duplicates.carried_extras import ExtraKind
from desktop_app.state.duplicate_wording import loss_texts
from tests.photos.samples import with_segment, xmp
from tests.search.copy_libraries import (
    Ledger,
    add_random_copies,
    choices_for,
    jpeg,
    raw,
    reviewer,
    tagged,
    video,
    write,
)

PICTURES = 50


def index(engine, *folders):
    for folder in folders:
        folder.mkdir(exist_ok=True)
        engine.folders.add(folder)
    engine.indexer.run(workers=1)
    return choices_for(engine)


def ticked(engine, choices):
    return set(engine.photos.paths(choices.ticked))


def trash_ticked(engine, choices):
    plan = engine.files.plan_trash(choices.ticked, choices.keepers())
    assert not plan.refusals and not engine.files.trash(plan).failures


def told(engine, choices):
    texts = loss_texts(choices.with_ticks(), choices.ticked, engine.duplicates.confirmed)
    return {engine.photos.get(photo_id).path: text for photo_id, text in texts.items()}


def test_no_choice_in_a_random_library_loses_anything_unasked(offline_engine, tmp_path, trash):
    engine, ledger, roots = offline_engine, Ledger(), [tmp_path / "one", tmp_path / "two"]
    for picture in range(PICTURES):
        add_random_copies(ledger, roots, picture)
    choices = index(engine, *roots)
    assert len(ticked(engine, choices)) > PICTURES // 5 and not ledger.lost_with(ticked(engine, choices))
    choices.tick_all()
    assert len(ticked(engine, choices)) > PICTURES // 3 and not ledger.lost_with(ticked(engine, choices))

    chance, losses = random.Random(0), 0
    for review in list(choices.reviews) * 3:
        choices.tick_all()
        picked = set()
        for photo in chance.sample(review.photos, 2):
            if photo.id in choices.ticked:
                choices.tick(review.group, photo.id, False)
            elif choices.tick(review.group, photo.id, True):
                picked.add(photo.path)
        going = {photo.path for photo in review.photos if photo.id in choices.ticked}
        warned = loss_texts([review], choices.ticked, lambda keeper, other: False)
        lost = ledger.lost_with(going)
        losses += bool(lost)
        for photo in review.photos:
            if photo.path in going and lost & ledger.facts([photo.path]):
                assert photo.path in picked and photo.id in warned
    assert losses > 10

    choices.tick_all()
    before = ledger.facts(ledger.files)
    trash_ticked(engine, choices)
    gone = {path for files in ledger.files.values() for path in files if not path.exists()}
    assert ticked(engine, choices) <= gone and ledger.facts(ledger.files, gone) == before


def test_the_copy_with_the_live_video_is_the_one_to_keep(offline_engine, shared_data, tmp_path):
    folder = shutil.copytree(shared_data / "cases/duplicate-keeps-copy-without-partner/one", tmp_path / "one")
    assert ticked(offline_engine, index(offline_engine, folder)) == {folder / "album/IMG_0001.JPG"}


def test_companions_and_tags_are_compared_by_content(offline_engine, tmp_path):
    differing = {
        "raws": (".dng", raw(0), raw(1)),
        "videos": (".mov", video(0), video(1)),
        "edits": (".xmp", tagged(edit="exposure +1"), tagged(edit="exposure +2")),
    }
    for seed, (name, (suffix, first, second)) in enumerate(differing.items()):
        for folder, content in (("a", first), ("b", second), ("c", first), ("d", None)):
            path = write(tmp_path / folder / f"{name}.jpg", jpeg(seed))
            if content:
                write(path.with_suffix(suffix), content)
    write(tmp_path / "a/large.jpg", jpeg(7))
    write(tmp_path / "b/captioned.jpg", jpeg(7, 240, caption="At the lake"))
    write(tmp_path / "a/still.jpg", jpeg(8, caption="At the lake"))
    mark = xmp(attributes='xmlns:C="http://ns.google.com/photos/1.0/camera/" C:MotionPhoto="1"')
    moving = with_segment(jpeg(8, 240), 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + mark)
    write(tmp_path / "b/moving.jpg", moving + video(0))
    choices = index(offline_engine, tmp_path)
    spare = {tmp_path / folder / f"{name}.jpg" for folder in "cd" for name in differing}
    assert len(choices.reviews) == 5 and ticked(offline_engine, choices) == spare
    choices.tick_all()
    assert ticked(offline_engine, choices) == spare


def test_picking_the_last_holder_unticks_the_copy_that_relied_on_it(offline_engine, tmp_path):
    a, b, c = (write(tmp_path / name / "shot.jpg", jpeg(1)) for name in "abc")
    for path in (a, b):
        write(path.with_suffix(".dng"), raw(0))
    choices = index(offline_engine, tmp_path)
    [review] = choices.reviews
    first, second, third = (photo.id for photo in review.photos)
    choices.tick(review.group, third, False)
    assert choices.tick(review.group, first, True)
    assert ticked(offline_engine, choices) == {a} and not told(offline_engine, choices)
    assert choices.tick(review.group, second, True)
    assert told(offline_engine, choices) == dict.fromkeys([a, b], "only this one has RAW “shot.dng”")
    assert not choices.tick(review.group, third, True) and c not in ticked(offline_engine, choices)


def test_files_that_changed_since_the_scan_untick_a_copy(offline_engine, tmp_path):
    names = ["appears", "edited", "vanishes", "rots", "same"]
    for seed, name in enumerate(names):
        for folder in "ab":
            path = write(tmp_path / folder / f"{name}.jpg", jpeg(seed))
            write(path.with_suffix(".dng"), raw(seed))
            if name == "edited":
                write(path.with_suffix(".xmp"), tagged(rating=2))
    choices = index(offline_engine, tmp_path)
    assert ticked(offline_engine, choices) == {tmp_path / "b" / f"{name}.jpg" for name in names}
    write(tmp_path / "b/appears.xmp", tagged(caption="At the lake"))
    write(tmp_path / "b/edited.xmp", tagged(rating=5))
    (tmp_path / "a/vanishes.dng").unlink()
    state = (tmp_path / "a/rots.dng").stat()
    os.utime(write(tmp_path / "a/rots.dng", raw(9)), ns=(state.st_atime_ns, state.st_mtime_ns))
    groups = [review.group for review in choices.reviews]
    assert len(choices.update(reviewer(offline_engine).review(groups, read_again=True))) == 4
    assert ticked(offline_engine, choices) == {tmp_path / "b/same.jpg"}


def test_a_date_that_equals_the_files_time_is_still_a_date(offline_engine, tmp_path):
    write(tmp_path / "large.jpg", jpeg(1))
    dated = write(tmp_path / "dated.jpg", jpeg(1, 240, date="2004-02-03T09:30"))
    os.utime(dated, (datetime(2004, 2, 3, 9, 30).timestamp(),) * 2)
    choices = index(offline_engine, tmp_path)
    [review] = choices.reviews
    extras = review.inventories[offline_engine.photos.find(dated).id].extras
    assert [extra.kind for extra in extras] == [ExtraKind.DATE] and not choices.all_spare


def test_a_copy_stays_if_another_ones_sidecar_is_a_link_to_its_own(offline_engine, tmp_path, trash):
    a, b, c = (write(tmp_path / name / "shot.jpg", jpeg(1)) for name in "abc")
    for path in (a, b):
        write(path.with_suffix(".xmp"), tagged(rating=5))
    os.symlink(b.with_suffix(".xmp"), c.with_suffix(".xmp"))
    choices = index(offline_engine, a.parent, b.parent, c.parent)
    [review] = choices.reviews
    assert ticked(offline_engine, choices) == {c}
    choices.untick_all()
    assert choices.tick(review.group, offline_engine.photos.find(b).id, True)
    trash_ticked(offline_engine, choices)


def test_links_and_gathered_picks_are_not_ticked_and_block_nothing(offline_engine, tmp_path, trash):
    engine, one, two = offline_engine, tmp_path / "one", tmp_path / "two"
    names = ["hard", "soft", "picked", "plain"]
    hard, soft, picked, plain = (write(one / "long" / f"{n}.jpg", jpeg(s)) for s, n in enumerate(names))
    spare = write(two / "plain again.jpg", plain.read_bytes())
    os.link(hard, two / "h.jpg")
    os.symlink(soft, two / "s.jpg")
    write(tmp_path / "elsewhere/alias.jpg", jpeg(9))
    for root in (one, two):
        os.symlink(tmp_path / "elsewhere", root / "shortcut")
    index(engine, one, two)
    engine.files.copy_to([engine.photos.find(picked).id], one)
    choices = index(engine)
    assert len(choices.reviews) == 5 and ticked(engine, choices) == {spare}
    choices.tick_all()
    assert ticked(engine, choices) == {spare}

    def pick(path):
        [(review, photo)] = [(r, p) for r in choices.reviews for p in r.photos if p.path == path]
        return choices.tick(review.group, photo.id, True)

    assert not pick(soft) and not pick(one / "shortcut/alias.jpg")
    assert pick(two / "h.jpg") and pick(two / "s.jpg")
    trash_ticked(engine, choices)
    assert sorted(path.name for path in trash.iterdir()) == ["h.jpg", "plain again.jpg", "s.jpg"]
    assert hard.exists() and soft.exists()


@pytest.mark.parametrize("tag", [0x013B, 0x8298, 0x9C9F], ids=["author", "copyright", "subject"])
def test_a_smaller_copy_with_the_only_credit_or_comment_is_not_ticked(
    offline_engine, tmp_path, photo_of, tag
):
    image, exif = Image.open(photo_of["temple"]), Image.Exif()
    exif[0x010E] = "The temple"
    for name, size in (("large", image.size), ("plain", (400, 267)), ("marked", (400, 267))):
        if name == "marked":
            exif[tag] = "Ann Lee".encode("utf-16-le") if tag == 0x9C9F else "Ann Lee"
        image.resize(size).save(tmp_path / f"{name}.jpg", quality=90, exif=exif)
    choices = index(offline_engine, tmp_path)
    choices.tick_all()
    assert ticked(offline_engine, choices) == {tmp_path / "plain.jpg"}
