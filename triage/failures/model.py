"""What the reader hands to its callers."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["cause", "wrapper", "fallout"]

_DIGEST_CHARACTERS = 200
_DIGEST_FRAMES = 3


def short_name(printed_type: str) -> str:
    """`torch.cuda.OutOfMemoryError` is `OutOfMemoryError`, wherever a release keeps the class."""
    return printed_type.replace("::", ".").rsplit(".", 1)[-1]


@dataclass(frozen=True, slots=True)
class Frame:
    file: str
    function: str
    line: int | None = None
    code: str = ""
    package: str = ""
    """Top-level package or project folder; "stdlib" for the language's own; "" if unknown."""
    path: str = ""
    """The file inside its package, the same on every machine."""
    is_library: bool = False


@dataclass(frozen=True, slots=True)
class Failure:
    language: str
    type: str
    message: str
    frames: tuple[Frame, ...]
    """Outermost first."""
    kind: Kind
    count: int
    template: str
    """The message without what differs between machines."""
    fingerprint: str
    is_generic: bool
    """The message says little, so the site is part of the fingerprint."""
    lines: tuple[int, int]
    """First and last line, counted from 1, of the original text as `str.splitlines` cuts it."""

    @property
    def name(self) -> str:
        return short_name(self.type)

    @property
    def digest(self) -> str:
        """The text to embed. Frames blur a message's vector, so they only stand in for none."""
        innermost = self.frames[: -_DIGEST_FRAMES - 1 : -1]
        sites = " ".join(short_name(frame.function) for frame in innermost if frame.function)
        return f"{self.name}: {self.template[:_DIGEST_CHARACTERS] or sites}"
