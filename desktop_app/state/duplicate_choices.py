"""Which copies the user has ticked for the trash."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.search.duplicates import Group


class DuplicateChoices:
    """Only byte-identical copies start out ticked, and each group always keeps one photo."""

    def __init__(self) -> None:
        self.groups: list[Group] = []
        self.ticked: set[int] = set()
        self.all_but_best: set[int] = set()  # Of the groups that aren't kept whole.
        self._sizes: dict[int, int] = {}
        self._by_hand: dict[int, bool] = {}
        self._kept_whole: set[int] = set()  # The best photo of each such group.

    @property
    def undecided(self) -> int:
        return len(self.groups) - len(self._kept_whole)

    @property
    def ticked_bytes(self) -> int:
        return sum(map(self._sizes.__getitem__, self.ticked))

    def is_kept_whole(self, group: Group) -> bool:
        return group.photos[0].id in self._kept_whole

    def start_over(self, groups: list[Group]) -> None:
        """What the user has ticked or unticked stays so, but the best of a group always starts unticked."""
        self.groups, self._kept_whole = groups, set()
        self._sizes = {photo.id: photo.size for group in groups for photo in group.photos}
        self.all_but_best = self._sizes.keys() - (group.photos[0].id for group in groups)
        self.ticked = {
            photo.id
            for group in groups
            for photo in group.photos[1:]
            if self._by_hand.get(photo.id, photo.id in group.identical)
        }

    def tick(self, group: Group, photo_id: int, ticked: bool) -> bool:
        """False if it is refused, as the last of its group."""
        if not ticked:
            self.ticked.discard(photo_id)
        elif self._kept(group) == [photo_id]:
            return False
        else:
            self.ticked.add(photo_id)
        self._by_hand[photo_id] = ticked
        return True

    def tick_only(self, photo_ids: set[int]) -> None:
        self._by_hand |= dict.fromkeys(self.ticked, False) | dict.fromkeys(photo_ids, True)
        self.ticked = set(photo_ids)

    def keep_whole(self, group: Group) -> None:
        self._kept_whole.add(group.photos[0].id)
        ids = {photo.id for photo in group.photos}
        self._by_hand |= dict.fromkeys(ids, False)
        self.ticked -= ids
        self.all_but_best -= ids

    def keepers(self) -> list[int]:
        """The photos that are to stand in for the ticked ones: the best that stays of each group."""
        return [kept[0] for group in self.groups if len(kept := self._kept(group)) < len(group.photos)]

    def _kept(self, group: Group) -> list[int]:
        return [photo.id for photo in group.photos if photo.id not in self.ticked]
