"""Why a thread matched, in plain words."""

from collections import Counter
from collections.abc import Iterator

from triage.ranking.evidence import Paste
from triage.ranking.features import Compared
from triage.ranking.profiles import Profile

MOST = 4


def reasons(paste: Paste, match: Compared) -> list[str]:
    found: list[str] = []
    if paste.profile and match.failure:
        found += _message(paste.profile, match.failure.profile, match)
        found += _stack(paste.profile, match.failure.profile)
    found += _thread(paste, match, has_message=any("message" in reason for reason in found))
    return found[:MOST] or ["shares some words"]


def _message(mine: Profile, theirs: Profile, match: Compared) -> Iterator[str]:
    if mine.template and mine.template == theirs.template:
        yield "same message"
    elif mine.fingerprint == theirs.fingerprint:
        yield "same message" if mine.template else "same error type"
    elif match.features["template_words"] >= 0.4 and mine.template:
        yield "similar message"
    elif match.features["close_in_meaning"] >= 0.7:
        yield "close in meaning"
    elif mine.name == theirs.name:
        yield "same error type"


def _stack(mine: Profile, theirs: Profile) -> Iterator[str]:
    if mine.sites and mine.sites[:1] == theirs.sites[:1]:
        yield "same raising function"
    elif mine.code and mine.code[0] and mine.code[:1] == theirs.code[:1]:
        yield "same raising line"
    shared = {s: p for s, p in zip(mine.sites, mine.packages, strict=True) if s in theirs.sites}
    for package, count in Counter(shared.values()).most_common(1):
        if count > 1 and package not in ("", "stdlib"):
            yield f"{count} shared frames in {package}"
        elif len(shared) > 1:
            yield f"{len(shared)} shared frames"


def _thread(paste: Paste, match: Compared, has_message: bool) -> Iterator[str]:
    features = match.features
    if not has_message and features["message_quoted"] >= 0.5:
        yield "quotes your message" if paste.profile else "quotes your words"
    elif not has_message and features["message_words_in_thread"] >= 0.5:
        yield "has the words of your message" if paste.profile else "has your words"
    if features.get("another_pasted_failure", 0) >= 0.6:
        yield "matches another error in your paste"
    if features["title_in_paste"] >= 0.6:
        yield "title matches"
    if features["pointed_to_by_a_match"] >= 0.5:
        yield "a matching thread points here"
    if features["project_named"] >= 0.99:
        yield "your paste names this project"
