"""What a failure is grouped by: its fingerprint, wherever that tells which failure it is.

It is stored when a thread is read, so a change here needs a new `failures.RULES_VERSION`.
"""

import hashlib
import re

from triage.failures import Failure

_QUOTED_NAME = re.compile(r"""(?<!\w)['"`](?!(?:NoneType|int|str|float|list|tuple|dict)['"`])\w""")


def identity_of(failure: Failure, primary: Failure, thread: str) -> str:
    """`primary` is the first failure of the same post, and `thread` the thread's name.

    A wrapper or fallout is part of its cause. With no cause beside it, it could stand for any
    failure, as could a bare "Segmentation fault", so these form a group with no other thread.
    """
    if failure.kind != "cause" and primary.kind == "cause":
        failure = primary
    if failure.kind == "cause" and not _is_vague(failure):
        return failure.fingerprint
    own = f"{failure.fingerprint} {thread.lower()}"
    return hashlib.blake2b(own.encode(), digest_size=8).hexdigest()


def _is_vague(failure: Failure) -> bool:
    return failure.is_generic and not failure.frames and not _QUOTED_NAME.search(failure.template)
