"""The words for what a copy carries, what only it has, and why it is worse than another."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import groupby
from textwrap import shorten
from typing import TYPE_CHECKING

from core import Exemption, Item, Kind, Photo
from desktop_app.state.wording import dotted, path_text, plural, tr

if TYPE_CHECKING:
    from core import Confirm, Review

_LONGEST_TAG = 60
_MOST_NAMED = 5  # Files or tags of one kind that are listed by name.


def is_best(review: Review, photo: Photo) -> bool:
    """Whether to label it the best copy. A group of merely similar photos has none."""
    return photo.id == review.best.id and len(review.group.photos) > 1


def verdict_text(review: Review, photo: Photo) -> str:
    best = review.best
    if is_best(review, photo):
        return tr("Best copy")
    if photo.id == best.id or review.exemptions.get(photo.id) is Exemption.SIMILAR:
        return tr("Only similar")
    if photo.digest == best.digest:
        return tr("Identical file")
    if photo.width * photo.height < best.width * best.height:
        return tr("Smaller version")
    return tr("Another version")


def remarks_text(review: Review, photo: Photo) -> str:
    """Why it is worse than another copy, or why no button ticks it."""
    from core import Flaw  # Deferred, because it loads OpenCV.

    words = {
        Flaw.DAMAGED: tr("Damaged"),
        Flaw.GREYSCALE: tr("No colour"),
        Flaw.ENLARGED: tr("Enlarged"),
        Flaw.TRIMMED: tr("Cropped"),
        Flaw.LINK: tr("Link"),
        Exemption.LINK: tr("Link"),
        Exemption.LINKED: tr("Linked to a copy"),
        Exemption.GATHERED: tr("Copied by you"),
        Exemption.UNREADABLE: tr("Offline") if photo.offline else tr("Can't be checked"),
    }
    reasons = (*review.group.flaws.get(photo.id, ()), review.exemptions.get(photo.id))
    return dotted(*dict.fromkeys(words[reason] for reason in reasons if reason in words))


def kinds_text(items: Iterable[Item]) -> str:
    """A short list for a card, such as "RAW, caption, 2 tags"."""
    return ", ".join(dict.fromkeys(_kind_name(kind, len(some)) for kind, some in _by_kind(items)))


def details_text(items: Iterable[Item]) -> str:
    """The full list, with the files' names and the tags' text."""
    parts = []
    for kind, some in _by_kind(items):
        texts = sorted(
            shorten(path_text(item.text), _LONGEST_TAG, placeholder="…") for item in some if item.text
        )
        named = ", ".join(
            [*(f"“{text}”" for text in texts[:_MOST_NAMED]), *["…"] * (len(texts) > _MOST_NAMED)]
        )
        parts.append(f"{_kind_name(kind, len(some))} {named}".rstrip())
    return "; ".join(dict.fromkeys(parts))


def loss_text(items: Collection[Item]) -> str:
    return tr("only this one has {things}", things=details_text(items)) if items else ""


def loss_texts(reviews: Iterable[Review], going: Collection[int], confirm: Confirm) -> dict[int, str]:
    """What would be lost with each photo in `going`, by id, if anything. `confirm` may read files."""
    texts = {}
    for review in reviews:
        kept = review.keepers(going)
        for photo in review.photos:
            if photo.id in going and review.losses(photo, kept):
                texts[photo.id] = loss_text(review.losses(photo, kept, confirm))
    return {photo_id: text for photo_id, text in texts.items() if text}


def _by_kind(items: Iterable[Item]) -> list[tuple[Kind, list[Item]]]:
    ordered = sorted(items, key=lambda item: item.kind)
    return [(kind, list(some)) for kind, some in groupby(ordered, lambda item: item.kind)]


def _kind_name(kind: Kind, count: int) -> str:
    return {
        Kind.UNREAD: tr("unchecked content"),
        Kind.PICTURE: tr("this exact picture"),
        Kind.QUALITY: tr("the best quality"),
        Kind.RAW: plural("RAW", "{n} RAWs", count),
        Kind.VIDEO: plural("video", "{n} videos", count),
        Kind.CAPTION: tr("caption"),
        Kind.TITLE: tr("title"),
        Kind.KEYWORD: plural("tag", "{n} tags", count),
        Kind.RATING: tr("rating"),
        Kind.SIDECAR: plural("sidecar", "{n} sidecars", count),
        Kind.PLACE: tr("place"),
        Kind.DATE: tr("date"),
        Kind.DATE_IN_NAME: tr("date"),
        Kind.CAMERA: tr("camera"),
    }[kind]
