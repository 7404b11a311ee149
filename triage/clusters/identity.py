"""What a failure is grouped by: its fingerprint, wherever that tells which failure it is."""

import hashlib
import re
from collections.abc import Sequence

from triage.clusters.catalogue import known_type_of, known_types
from triage.failures import Failure, Frame
from triage.failures.fingerprints import site_of
from triage.failures.packages import STDLIB
from triage.records import Thread

_QUOTED_NAME = re.compile(r"""(?<!\w)['"`](?!(?:NoneType|int|str|float|list|tuple|dict)['"`])\w""")


def identity_of(failure: Failure, primary: Failure, thread: Thread) -> str:
    """`primary` is the first failure of the same post.

    A wrapper or fallout is part of its cause. With no cause beside it, it could stand for any
    failure, as could a bare "Segmentation fault", so these share a group with no other thread.
    """
    if failure.kind != "cause" and primary.kind == "cause":
        failure = primary
    if failure.kind == "cause" and _tells_enough(failure):
        return failure.fingerprint
    if failure.kind == "cause" and failure.frames:
        return _narrowed(failure, site_of([_caller(failure.frames)]))
    # Not by the name of its repository, which can change.
    opened = thread.created_at.timestamp() if thread.created_at else thread.repository.lower()
    return _narrowed(failure, f"{thread.number} {opened}")


def _tells_enough(failure: Failure) -> bool:
    if _QUOTED_NAME.search(failure.template):
        return True
    if failure.is_generic:
        return bool(failure.frames)  # then the site is in the fingerprint
    known = known_types().get(known_type_of(failure) or "")
    return not (known and known.depends_on_caller)


def _caller(frames: Sequence[Frame]) -> Frame:
    """The innermost frame outside the library that raised."""
    raising = (STDLIB, frames[-1].package)
    outside = (f for f in reversed(frames) if not (f.is_library and f.package in raising))
    return next(outside, frames[-1])


def _narrowed(failure: Failure, by: str) -> str:
    return hashlib.blake2b(ascii((failure.fingerprint, by)).encode(), digest_size=8).hexdigest()
