"""Where else to look when the base has not seen a failure."""

import re
from functools import lru_cache
from urllib.parse import urlencode

from django.db.models import Q

from triage.failures import Failure
from triage.masking import MASK
from triage.models import Repository

MAX_LINK_LENGTH = 256
MAX_PACKAGES = 5
# Paths, addresses, masked parts and long numbers: private, or of no use on another machine.
_PARTICULAR = re.compile(rf"[/\\@<>~]|{re.escape(MASK)}|\d{{3}}|\d\.\d+\.\d")


def missing_packages(failure: Failure, sees_private: bool) -> list[str]:
    """Libraries of the stack, innermost first, that no imported repository is named after."""
    stack = (frame.package for frame in reversed(failure.frames) if frame.is_library)
    packages = [name for name in dict.fromkeys(stack) if name not in ("", "stdlib")]
    if not packages:
        return []
    repositories = Repository.objects.filter(Q() if sees_private else Q(is_private=False))
    imported = {_bare(key) for key in repositories.values_list("key", flat=True)}
    return [name for name in packages if _bare(name) not in imported][:MAX_PACKAGES]


def github_search(failure: Failure) -> str:
    first_line = failure.template.partition("\n")[0][:1000]
    safe = [word.strip("\"'`:,.()") for word in first_line.split() if not _PARTICULAR.search(word)]
    terms = [failure.name, *(re.sub(r'[":]', " ", word) for word in safe if word)][:40]
    while len(link := _link(terms)) > MAX_LINK_LENGTH:
        terms.pop()
    return link


def _link(terms: list[str]) -> str:
    return "https://github.com/search?" + urlencode({"type": "issues", "q": " ".join(terms)})


@lru_cache(maxsize=100_000)
def _bare(name: str) -> str:
    """The repository `pytorch/pytorch` and the package `torch` come out alike."""
    return re.sub(r"^(?:python|py)|(?:python|py|js)$|[-_.]", "", name.rpartition("/")[2].lower())
