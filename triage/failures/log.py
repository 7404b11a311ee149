"""A paste as numbered lines, and what the forms see in it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from triage.failures.model import Frame, Kind


class Log:
    """Lines that remember their number in the original text, however they are cut or moved."""

    __slots__ = ("lines", "numbers", "text")

    def __init__(self, lines: list[str], numbers: list[int]) -> None:
        self.lines = lines
        self.numbers = numbers
        self.text = "\n".join(lines)

    @classmethod
    def of(cls, numbered: list[tuple[int, str]]) -> "Log":
        return cls([line for _, line in numbered], [number for number, _ in numbered])

    def line(self, index: int) -> str:
        """The line without its indentation, or "" beyond either end."""
        return self.lines[index].strip() if 0 <= index < len(self.lines) else ""

    def indent(self, index: int) -> int:
        return len(self.lines[index]) - len(self.lines[index].lstrip())

    def below(self, index: int, reach: int) -> range:
        return range(index + 1, min(index + 1 + reach, len(self.lines)))

    def holding(self, *cues: str) -> list[int]:
        """Indexes of the lines that hold a cue, found without a pass over the other lines."""
        text, found = self.text, set()
        for cue in cues:
            index = start = 0
            while (hit := text.find(cue, start)) >= 0:
                index += text.count("\n", start, hit)
                found.add(index)
                if (start := text.find("\n", hit)) < 0:
                    break
        return sorted(found)

    def split(self, indexes: Iterable[int], add_breaks: Callable[[str], str]) -> "Log":
        """The log with line breaks added to the given lines."""
        broken = {index: add_breaks(self.lines[index]) for index in indexes}
        if not any("\n" in line for line in broken.values()):
            return self
        return Log.of([
            (number, piece)
            for index, (number, line) in enumerate(zip(self.numbers, self.lines, strict=True))
            for piece in broken.get(index, line).split("\n")
        ])  # fmt: skip


class Evidence(IntEnum):
    """How sure it is that a program really stopped on this."""

    MENTION = 0
    COMPLAINT = 1
    ERROR_LINE = 2
    CRASH = 3


@dataclass(slots=True, eq=False)
class Sighting:
    """One failure as a form read it. `first`, `at` and `last` index the log's lines."""

    language: str
    type: str
    message: str
    first: int
    at: int
    last: int
    frames: list[Frame] = field(default_factory=list)
    evidence: Evidence = Evidence.CRASH
    kind: Kind = "cause"
    handling: "Sighting | None" = None
    """The Python exception that was being handled when this one was raised."""
    is_deliberate: bool = False
    """Raised with `from`."""


@dataclass(frozen=True, slots=True)
class Form:
    """A way of printing failures. `read` runs only on logs that hold one of the cues."""

    cues: tuple[str, ...]
    read: Callable[[Log], Iterable[Sighting]]
