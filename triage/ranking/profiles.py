"""A failure and a thread, cut down to what the ranker compares."""

import re
from typing import Self

from msgspec import Struct

from triage.failures import Failure, Frame
from triage.ranking.words import words

VERSION = 2
MESSAGE_CHARACTERS = 600
PRINTED_WORDS = 80
FRAMES = 30

_QUOTED = re.compile(r"""(?<!\w)['"`‘]([^\s'"`’]{1,80})['"`’]""")
_FOLDERS = re.compile(r"(?<![\w.:~/\\-])(?:[\w.:~-]*+[/\\]++){2,}+")


class Profile(Struct, array_like=True, frozen=True, gc=False):
    fingerprint: str
    name: str
    kind: str
    is_generic: bool
    template: str
    words: list[str]  # of the template, in order
    printed: list[str]  # the words of the message as printed, without folders
    quoted: frozenset[str]
    sites: list[str]  # innermost first
    code: list[str]  # the source line of each site
    packages: list[str]  # the package of each site
    own_site: str  # the innermost one outside installed libraries

    @classmethod
    def of(cls, failure: Failure) -> Self:
        template = failure.template[:MESSAGE_CHARACTERS]
        frames = failure.frames[: -FRAMES - 1 : -1]
        return cls(
            fingerprint=failure.fingerprint,
            name=failure.name,
            kind=failure.kind,
            is_generic=failure.is_generic,
            template=template,
            words=words(template),
            printed=words(_FOLDERS.sub("", failure.message[:4000]))[:PRINTED_WORDS],
            quoted=frozenset(_QUOTED.findall(template)),
            sites=[site_of(frame) for frame in frames],
            code=["".join(frame.code.split())[:80] for frame in frames],
            packages=[frame.package for frame in frames],
            own_site=next((site_of(frame) for frame in frames if not frame.is_library), ""),
        )


class Reported(Struct, array_like=True, frozen=True, gc=False):
    """A failure at its place in a thread."""

    profile: Profile
    digest: int
    position: int
    post: int
    rank: int


class Card(Struct, array_like=True, frozen=True, gc=False):
    """What the text index keeps of a thread, so that ranking reads no database."""

    thread: int
    repository: str
    number: int
    title_words: frozenset[str]
    comments: int
    characters: int
    references: list[str]
    failures: list[Reported]
    grades: dict[int, str]  # of the answer to each post that has one


def site_of(frame: Frame) -> str:
    """File name and function: the folders above differ too much between checkouts."""
    file = (frame.path or frame.file).replace("\\", "/").rpartition("/")[2]
    return f"{file}:{frame.function.rpartition('.')[2]}".lower()
