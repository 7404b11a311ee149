"""Threads saved as text: a title line, then posts, each under a line such as `[login]`."""

import hashlib
import re
from collections.abc import Iterator
from itertools import pairwise

from triage.dumps.formats import UNKNOWN_FORMAT
from triage.dumps.source import checked_repository
from triage.dumps.values import BadRecord, line, text
from triage.failures import read_failures
from triage.records import LOCAL_REPOSITORY, REPOSITORY, Comment, Record, Thread

MAX_TITLE = 256

_AUTHOR = re.compile(r"\[@?((?!\d+\])\w[\w-]{0,38}(?:\[bot\])?)\]:?")
_LOG_LEVEL = re.compile(r"trace|debug|info|notice|warn|warning|error|fatal|critical|ok|failed")
_SETTING = re.compile(r"\s*[\w.-]+\s*=")
_FENCE = re.compile(r" {0,3}(?:```[^`]*|~~~.*)")
_REFERENCE = re.compile(r"\b(?:after|as|by|from|in|like|of|on|pr|see|since|to|with) #\d+$", re.I)
_NUMBERED_TITLE = re.compile(
    rf"(.+?) (?:· Issue )?#([1-9][0-9]{{0,8}})(?: · ({REPOSITORY})(?: · GitHub)?)?"
)


def read_text_thread(content: str, repository: str | None) -> Iterator[Record]:
    content = text(content).replace("\xa0", " ").strip()  # web pages indent with no-break spaces
    lines = [row.rstrip() for row in content.split("\n")]
    starts = _author_lines(lines)
    posts = [
        (lines[start].strip("[@:").removesuffix("]"), _body(lines[start + 1 : end]))
        for start, end in pairwise([*starts, len(lines)])
    ]
    opening = lines[: starts[0]] if starts else lines
    author, body = "", _body(opening[1:])
    if posts and not body:
        author, body = posts.pop(0)
    title = opening[0] if opening else body.partition("\n")[0]
    thread = _placed(title, body, repository)
    if not author:
        _check_log(thread, f"{title}\n{body}".strip(), has_posts=bool(posts))
    thread.author = author
    thread.comments = [
        Comment(post, author=login, is_bot=login.endswith("[bot]")) for login, post in posts if post
    ]
    yield thread


def _placed(title: str, body: str, repository: str | None) -> Thread:
    """The number in a title counts only within a known repository: many threads are "#197"."""
    heading = line(title)[:MAX_TITLE]
    numbered = _NUMBERED_TITLE.fullmatch(heading)
    if numbered and not _REFERENCE.search(heading) and (home := numbered[3] or repository):
        return Thread(checked_repository(home), int(numbered[2]), numbered[1], body)
    words = " ".join(f"{title}\n{body}".split())
    number = int.from_bytes(hashlib.blake2b(words.encode(), digest_size=6).digest()) + 1
    return Thread(checked_repository(repository or LOCAL_REPOSITORY), number, heading, body)


def _check_log(thread: Thread, whole: str, has_posts: bool) -> None:
    """A bare log has no title line: its first line belongs to it, and its error names it."""
    failures = read_failures(whole)
    if not failures and not has_posts:
        raise BadRecord(f"not a thread (no failure and no [author] line), so an {UNKNOWN_FORMAT}")
    first = whole.partition("\n")[0]
    is_untitled = first.startswith("Traceback (") or len(first) > MAX_TITLE
    if is_untitled or any(failure.lines[0] == 1 for failure in failures):
        thread.body = whole
    if is_untitled and failures:
        error = f"{failures[0].type}: {failures[0].message}".partition("\n")[0]
        thread.title = line(error)[:MAX_TITLE].strip(": ")


def _body(lines: list[str]) -> str:
    """Without the rule that some files draw between posts."""
    end = len(lines)
    while end and not lines[end - 1].strip("-"):
        end -= 1
    return "\n".join(lines[:end]).strip("\n")


def _author_lines(lines: list[str]) -> list[int]:
    """Leaves out the look-alikes: a section of a settings file, a log level, anything in code."""
    following = [*lines[1:], ""]
    found = [
        index
        for index, row in enumerate(lines)
        if (author := _AUTHOR.fullmatch(row))
        and not _LOG_LEVEL.fullmatch(author[1].lower())
        and not _SETTING.match(following[index])
    ]
    if found[:1] == [0] and found[1:] and not any(lines[1 : found[1]]):
        del found[0]  # a title such as [BUG]
    opens_thread = bool(found) and not any(lines[1 : found[0]])
    if not (opens_thread and following[found[0]]):  # the file sets its author lines apart
        found = [i for i in found if i <= 1 or not lines[i - 1].strip("-")]
        found = [i for i in found if not (opens_thread and following[i])]
    code = _fenced_lines(lines)
    # People leave fences open, so a login that posts elsewhere is believed even there.
    logins = {lines[index] for index in found if index not in code}
    return [index for index in found if lines[index] in logins]


def _fenced_lines(lines: list[str]) -> set[int]:
    """Empty where the fences do not pair up, as nothing then tells inside from outside."""
    fences = [index for index, row in enumerate(lines) if _FENCE.fullmatch(row)]
    if len(fences) % 2:
        return set()
    pairs = zip(fences[::2], fences[1::2], strict=True)
    return {index for start, end in pairs for index in range(start, end)}
