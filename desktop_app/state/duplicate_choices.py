"""Which copies are ticked for the trash."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core import Group, Review


class DuplicateChoices:
    """At least one photo of each group stays.

    A photo with something unique is ticked only by a click on it.
    """

    def __init__(self) -> None:
        self.ticked: set[int] = set()
        self.all_spare: set[int] = set()  # What "tick all" ticks.
        self._reviews: dict[int, Review] = {}  # By `_key`.
        self._sizes: dict[int, int] = {}
        # Each photo's tick as the user last set it, directly or by a button.
        self._wanted: dict[int, bool] = {}
        self._picked: set[int] = set()  # The photos that the user ticked directly.
        self._kept_whole: set[int] = set()  # By `_key`.

    @property
    def reviews(self) -> Collection[Review]:
        return self._reviews.values()

    @property
    def undecided(self) -> int:
        return len(self._reviews) - len(self._kept_whole)

    @property
    def all_ticked(self) -> bool:
        return bool(self.ticked) and self.ticked >= self.all_spare

    @property
    def ticked_bytes(self) -> int:
        return sum(map(self._sizes.__getitem__, self.ticked))

    def review_of(self, group: Group) -> Review:
        return self._reviews[_key(group)]

    def is_kept_whole(self, group: Group) -> bool:
        return _key(group) in self._kept_whole

    def start_over(self, reviews: list[Review]) -> None:
        """Replaces all groups. Keeps the user's choices, except that a group's best photo starts unticked."""
        self._reviews = {_key(review.group): review for review in reviews}
        self._sizes = {photo.id: photo.size for review in reviews for photo in review.photos}
        self._kept_whole, self.ticked = set(), set()
        self._picked -= {review.best.id for review in reviews}
        self.all_spare = {photo_id for review in reviews for photo_id in review.spare_versions}
        for review in reviews:
            if self._wanted.keys().isdisjoint(review.inventories):
                self.ticked |= review.spare_identical
            else:
                ids = review.inventories
                self._apply_ticks(
                    review, {i for i in ids if self._wanted.get(i, i in review.spare_identical)}
                )

    def update(self, reviews: Iterable[Review]) -> set[int]:
        """Replaces the reviews of the same groups with newer ones. Returns the ids that this unticks."""
        before = set(self.ticked)
        for review in reviews:
            self._reviews[_key(review.group)] = review
            if not self.is_kept_whole(review.group):
                self.all_spare.difference_update(review.inventories)
                self.all_spare |= review.spare_versions
                self._apply_ticks(review, self._ticked_in(review))
        return before - self.ticked

    def tick(self, group: Group, photo_id: int, ticked: bool) -> bool:
        """Ticks or unticks a photo, and unticks any copies that relied on it staying.

        Returns False, and changes nothing, if it is the last one left in its group.
        """
        review = self.review_of(group)
        going = self._ticked_in(review) - {photo_id}
        if not ticked:
            self._picked.discard(photo_id)
        elif review.keepers(going := going | {photo_id}):
            self._picked.add(photo_id)
        else:
            return False
        self._wanted[photo_id] = ticked
        self._apply_ticks(review, going)
        return True

    def tick_all(self) -> None:
        self.untick_all()
        self._wanted |= dict.fromkeys(self.all_spare, True)
        self.ticked = set(self.all_spare)

    def untick_all(self) -> None:
        self._wanted |= dict.fromkeys(self.ticked, False)
        self.ticked, self._picked = set(), set()

    def keep_whole(self, group: Group) -> None:
        self._kept_whole.add(_key(group))
        ids = set(self.review_of(group).inventories)
        self._wanted |= dict.fromkeys(ids, False)
        self.ticked -= ids
        self._picked -= ids
        self.all_spare -= ids

    def with_ticks(self) -> list[Review]:
        return [review for review in self.reviews if not self.ticked.isdisjoint(review.inventories)]

    def keepers(self) -> list[int]:
        """The photos that stay in the groups that have ticks."""
        return [photo.id for review in self.with_ticks() for photo in review.keepers(self.ticked)]

    def _ticked_in(self, review: Review) -> set[int]:
        return self.ticked.intersection(review.inventories)

    def _apply_ticks(self, review: Review, wanted: set[int]) -> None:
        """Ticks those of the wanted photos that the user picked, or that can go without a loss."""
        picked = wanted & self._picked
        if not review.keepers(picked):
            self._picked -= picked
            picked = set()
        self.ticked.difference_update(review.inventories)
        self.ticked |= picked | review.spare(wanted, picked)


def _key(group: Group) -> int:
    return group.photos[0].id
