"""What a log of staff's decisions adds up to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


class Merges:
    """Ids that were merged into others. A merge that would close a circle changes nothing."""

    def __init__(self) -> None:
        self._into: dict[str, str] = {}

    def add(self, source: str, target: str) -> None:
        source, target = self.end_of(source), self.end_of(target)
        if source != target:
            self._into[source] = target

    def end_of(self, id_: str) -> str:
        while id_ in self._into:
            id_ = self._into[id_]
        return id_

    def into(self, id_: str) -> str:
        """Empty unless it was merged."""
        return self.end_of(id_) if id_ in self._into else ""

    def gathered(self, values: Mapping[str, str]) -> dict[str, str]:
        """What was said of a merged id passes to the survivor, unless that has its own."""
        passed = {self.end_of(id_): value for id_, value in values.items() if value}
        return passed | {id_: value for id_, value in values.items() if id_ not in self._into}


@dataclass
class Overlay:
    groups: Merges = field(default_factory=Merges)
    types: Merges = field(default_factory=Merges)
    group_names: dict[str, str] = field(default_factory=dict)
    group_types: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    answer_authors: dict[str, str] = field(default_factory=dict)
    type_names: dict[str, str] = field(default_factory=dict)
    undone_splits: dict[str, str] = field(default_factory=dict)  # each with its origin
    _places: dict[str, dict[int | None, str]] = field(default_factory=dict)

    def place(self, members: Iterable[tuple[str, int | None]], group: str) -> None:
        for identity, thread in members:
            if thread is None:
                self._places.pop(identity, None)
            self._places.setdefault(identity, {})[thread] = group

    def group_of(self, identity: str, thread: int, found_group: str) -> str:
        places = self._places.get(identity, {})
        return self.groups.end_of(places.get(thread) or places.get(None) or found_group)

    def type_of(self, group: str, found_type: str) -> str:
        return self.types.end_of(self.group_types.get(group, found_type))
