"""Where an index stands in the log of changes, and what it has missed."""

from dataclasses import dataclass

from triage.models import Change


@dataclass(frozen=True)
class Position:
    change: int = 0
    mark: str = ""


def head() -> Position:
    last = Change.objects.order_by("-pk").values_list("pk", "mark").first()
    return Position(last[0], last[1].hex) if last else Position()


def is_in_log(position: Position) -> bool:
    """False for an index of another base, or of this one before a backup was restored."""
    return position == Position() or (
        Change.objects.filter(pk=position.change, mark=position.mark).exists()
    )


def changed_since(position: Position, column: str, most: int) -> tuple[set[int], Position]:
    """About `most` ids of threads or digests that changed, and the position after them."""
    ids: set[int] = set()
    entries = Change.objects.filter(pk__gt=position.change).order_by("pk")
    for pk, mark, changed in entries.values_list("pk", "mark", column)[:200]:
        ids.update(changed)
        position = Position(pk, mark.hex)
        if len(ids) >= most:
            break
    return ids, position
