"""What a failure is grouped by: its fingerprint, wherever that tells which failure it is."""

import hashlib
import re
from collections.abc import Sequence

from triage.clusters.catalogue import Reach, known_type_of, known_types
from triage.failures import Failure, Frame
from triage.failures.fingerprints import site_of
from triage.failures.packages import STDLIB
from triage.records import Thread

_BUILT_IN = "NoneType|int|str|float|bool|bytes|list|tuple|dict|set|function|method|module"
_QUOTED_NAME = re.compile(rf"""(?<!\w)['"`](?!(?:{_BUILT_IN})['"`])\w""")
_SIZE = re.compile(r"\bN\b")


def identity_of(failure: Failure, primary: Failure, thread: Thread) -> str:
    """`primary` is the first failure of the same post.

    A wrapper or fallout is part of its cause. With no cause beside it, it could stand for any
    failure, as could a bare "Segmentation fault", so these share a group with no other thread.
    """
    if failure.kind != "cause" and primary.kind == "cause":
        failure = primary
    reach = _reach(failure)
    if reach == "message":
        return failure.fingerprint
    if reach != "thread" and failure.frames:
        frames = [_caller(failure.frames)] if reach == "caller" else failure.frames
        return _narrowed(failure, site_of(frames))
    # Not by the name of its repository, which can change.
    opened = thread.created_at.timestamp() if thread.created_at else thread.repository.lower()
    return _narrowed(failure, f"{thread.number} {opened}")


def _reach(failure: Failure) -> Reach:
    known = known_types().get(known_type_of(failure) or "")
    reach = known.same_within if known else "message"
    if failure.kind != "cause" or reach == "thread":
        return "thread"
    # A generic message has its site in its fingerprint, but the sizes in one are the caller's.
    if failure.is_generic and not (reach == "caller" and _SIZE.search(failure.template)):
        return "message" if failure.frames or _QUOTED_NAME.search(failure.template) else "thread"
    return reach


def _caller(frames: Sequence[Frame]) -> Frame:
    """The innermost frame outside the library that raised."""
    raising = (STDLIB, frames[-1].package)
    outside = (f for f in reversed(frames) if not (f.is_library and f.package in raising))
    return next(outside, frames[-1])


def _narrowed(failure: Failure, by: str) -> str:
    return hashlib.blake2b(ascii((failure.fingerprint, by)).encode(), digest_size=8).hexdigest()
