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
        self._unticked: set[int] = set()

    def start_over(self, groups: list[Group]) -> None:
        """What the user has unticked is never ticked for them again."""
        self.groups = groups
        self.ticked = {
            photo.id for group in groups for photo in group.photos[1:] if photo.id in group.identical
        }
        self.ticked -= self._unticked

    def tick(self, group: Group, photo_id: int, ticked: bool) -> bool:
        """False if it is refused, as the last of its group."""
        if not ticked:
            self.ticked.discard(photo_id)
            self._unticked.add(photo_id)
        elif self._kept(group) == [photo_id]:
            return False
        else:
            self.ticked.add(photo_id)
        return True

    def drop(self, group: Group) -> None:
        self.groups.remove(group)
        self.ticked -= {photo.id for photo in group.photos}

    def keepers(self) -> list[int]:
        """The photos that are to stand in for the ticked ones: the best that stays of each group."""
        return [kept[0] for group in self.groups if len(kept := self._kept(group)) < len(group.photos)]

    def _kept(self, group: Group) -> list[int]:
        return [photo.id for photo in group.photos if photo.id not in self.ticked]
