"""Threads saved as text: a title line, then posts, each under a line such as `[login]`."""

import hashlib
import re
from collections.abc import Iterator
from itertools import pairwise

from triage.dumps.formats import UNKNOWN_FORMAT
from triage.dumps.source import REPOSITORY, checked_repository
from triage.dumps.values import BadRecord, line, text
from triage.failures import read_failures
from triage.records import LOCAL_REPOSITORY, Comment, Record, Thread

MAX_TITLE = 256

_AUTHOR = re.compile(r"\[@?((?!\d+\])\w[\w-]{0,38}(?:\[bot\])?)\]:?")
_LOG_LEVEL = re.compile(r"trace|debug|info|notice|warn|warning|error|fatal|critical|ok|failed")
_SETTING = re.compile(r"\s*[\w.-]+\s*=")
_FENCE = re.compile(r" {0,3}(?:```[^`]*|~~~.*)")
_NUMBERED_TITLE = re.compile(
    rf"(.+?) (?:· Issue )?#([1-9][0-9]{{0,8}})(?: · ({REPOSITORY})(?: · GitHub)?)?"
)


def read_text_thread(content: str, repository: str | None) -> Iterator[Record]:
    lines = [row.rstrip() for row in text(content).strip().split("\n")]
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
    if not author:
        title, body = _read_log(title, body, has_posts=bool(posts))
    thread = _placed(line(title)[:MAX_TITLE], body, repository)
    thread.author = author
    thread.comments = [
        Comment(post, author=login, is_bot=login.endswith("[bot]")) for login, post in posts if post
    ]
    yield thread


def _read_log(title: str, body: str, has_posts: bool) -> tuple[str, str]:
    """A bare log has no title line: its first line belongs to it, and its error names it."""
    whole = f"{title}\n{body}".strip()
    failures = read_failures(whole)
    if not failures and not has_posts:
        raise BadRecord(
            f"no thread: it holds no failure and no [author] line, or has an {UNKNOWN_FORMAT}"
        )
    if failures and (title.startswith("Traceback (") or len(title) > MAX_TITLE):
        primary = failures[0]
        return f"{primary.type}: {primary.message}".partition("\n")[0].strip(": "), whole
    starts_failure = any(failure.lines[0] == 1 for failure in failures)
    return title, whole if starts_failure or len(title) > MAX_TITLE else body


def _placed(title: str, body: str, repository: str | None) -> Thread:
    """The number in a title counts only within a known repository: many threads are "#197"."""
    numbered = _NUMBERED_TITLE.fullmatch(title)
    if numbered and (home := numbered[3] or repository):
        return Thread(checked_repository(home), int(numbered[2]), numbered[1], body)
    words = " ".join(f"{title}\n{body}".split())
    number = int.from_bytes(hashlib.blake2b(words.encode(), digest_size=6).digest()) + 1
    return Thread(checked_repository(repository or LOCAL_REPOSITORY), number, title, body)


def _body(lines: list[str]) -> str:
    """Without the rule that some files draw between posts."""
    end = len(lines)
    while end and not lines[end - 1].strip("-"):
        end -= 1
    return "\n".join(lines[:end]).strip("\n")


def _author_lines(lines: list[str]) -> list[int]:
    """Leaves out the look-alikes: a section of a settings file, a log level, anything in code."""
    fences = [index for index, row in enumerate(lines) if _FENCE.fullmatch(row)]
    code = {
        i for start, end in zip(fences[::2], fences[1::2], strict=False) for i in range(start, end)
    }
    found = [
        index
        for index, row in enumerate(lines[:-1])
        if (author := _AUTHOR.fullmatch(row))
        and index not in code
        and not _LOG_LEVEL.fullmatch(author[1].lower())
        and not _SETTING.match(lines[index + 1])
    ]
    opens_thread = bool(found) and not any(lines[1 : found[0]])
    if opens_thread and lines[found[0] + 1]:
        return found
    return [
        index
        for index in found
        if (index <= 1 or not lines[index - 1].strip("-"))
        and not (opens_thread and lines[index + 1])
    ]
