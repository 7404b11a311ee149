"""Other threads that a thread sends its reader to."""

import re
from collections.abc import Iterator

from triage.answers.prose import own_words
from triage.answers.roles import is_bot
from triage.records import Thread

REFERENCE = re.compile(
    r"https?://[\w.-]+/(?P<linked>[\w.-]+/[\w.-]+)/(?:issues|discussions)/(?P<linked_number>\d{1,9})"
    r"(?:#[\w-]+)?"
    r"|(?<![\w/&.-])(?P<named>[\w.-]{1,39}/[\w.-]{1,100})?#(?P<number>[1-9]\d{0,8})\b"
)
INLINE_CODE = re.compile(r"`[^`\n]*`")
LINK_TEXT = re.compile(r"\[([^\[\]\n]{0,200})\]\(")
CLAUSE_END = re.compile(r"[.!?]\s(?=[A-Z])|\n\s*\n")
# The words that lead up to a reference, strongest first.
LEADS = [
    re.compile(r"\bdup(?:e|licate[ds]?)?\b|\bsame (?:\w+ )?as\b|重复"),
    re.compile(r"\b(?:answer(?:ed)?|solution|workaround|explained|(?:re)?solved (?:here|in))\b"),
    re.compile(r"\b(?:see|refer|look|check|follow|try|read|discussed|tracked|moved)\b|参考"),
]
DENIAL = re.compile(r"\b(?:not|unrelated|different|unlike|tried)\b|n't\b")
PULL_REQUEST = re.compile(
    r"\b(?:pr|pull request|pull|merged?|(?:fixed|closed|addressed) (?:in|by|via|with))\W*$"
)
LEAD_LENGTH = 80
ALONE = 10  # characters beside a reference that is the whole comment


def referenced_threads(thread: Thread) -> list[str]:
    """Names such as "owner/name#12", strongest first."""
    found = [
        (0, _name(thread, original))
        for event in thread.events
        if event.kind == "duplicate" and (original := REFERENCE.match(event.url))
    ]
    for comment in thread.comments:
        may_refer = "#" in comment.body or "/issues/" in comment.body or "/disc" in comment.body
        if may_refer and not comment.is_hidden and not is_bot(comment):
            found += _offered(thread, comment.body)
    pulls = {_pull_name(event.url) for event in thread.events if "/pull/" in event.url}
    seen = {thread.name.lower(), *pulls}
    names = []
    for _, name in sorted(found, key=lambda each: each[0]):
        if name.lower() not in seen:
            seen.add(name.lower())
            names.append(name)
    return names


def _offered(thread: Thread, body: str) -> Iterator[tuple[int, str]]:
    text = INLINE_CODE.sub("code", own_words(body))
    # "[#12](link)" is one reference, and the link says which.
    text = LINK_TEXT.sub(lambda link: f"{REFERENCE.sub('', link[1])} (", text)
    for reference in REFERENCE.finditer(text):
        start = reference.start()
        lead = CLAUSE_END.split(text[max(0, start - LEAD_LENGTH) : start])[-1].lower()
        if DENIAL.search(lead) or (reference["number"] and PULL_REQUEST.search(lead)):
            continue
        strength = next((rank for rank, words in enumerate(LEADS, 1) if words.search(lead)), None)
        if strength:
            yield strength, _name(thread, reference)
        elif len(text) - len(reference[0]) < ALONE:
            yield len(LEADS) + 1, _name(thread, reference)


def _name(thread: Thread, reference: re.Match[str]) -> str:
    repository = reference["linked"] or reference["named"] or thread.repository
    return f"{repository}#{reference['linked_number'] or reference['number']}"


def _pull_name(url: str) -> str:
    return "/".join(url.split("/")[3:]).replace("/pull/", "#").lower()
