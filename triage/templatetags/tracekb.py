"""The parts that pages share: Markdown, tracebacks and quoted answers."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from triage.failures import Failure, Frame
from triage.records import LOCAL_REPOSITORY
from triage.rendering import to_html
from triage.search import QuotedAnswer

SHOWN_FRAMES = 5
SHOWN_MESSAGE_LINES = 6
MAX_CACHED_LENGTH = 8_000
MAX_HEADLINE = 160
MAX_ISSUE_DIGITS = 9
LONG_LINES, LONG_CHARACTERS = 18, 1_500

register = template.Library()
_cached_html = lru_cache(maxsize=1024)(to_html)


@register.filter
def markdown(text: str | None) -> SafeString:
    """For imported text. It is cached, so a paste must never come here."""
    text = text or ""
    html = _cached_html(text) if len(text) <= MAX_CACHED_LENGTH else to_html(text)
    return mark_safe(f'<div class="prose">{html}</div>')


@register.filter
def is_long(text: str) -> bool:
    return len(text) > LONG_CHARACTERS or text.count("\n") > LONG_LINES


@register.filter
def headline(failure: Failure) -> str:
    """The first line of its message."""
    line = failure.message.strip().partition("\n")[0]
    return line if len(line) <= MAX_HEADLINE else f"{line[:MAX_HEADLINE].rsplit(' ', 1)[0]} …"


@register.filter
def thread_name(name: str) -> str:
    """Without the repository and the number that tracekb made up for a thread that had none."""
    repository, _, number = name.rpartition("#")
    if repository == LOCAL_REPOSITORY:
        return "Imported from text"
    return name if len(number) <= MAX_ISSUE_DIGITS else repository


@register.filter
def web_address(url: str | None) -> str:
    """An imported address if a link to it is safe, else nothing."""
    return url if url and url.lower().startswith(("https://", "http://")) else ""


@register.inclusion_tag("parts/answer.html", takes_context=True)
def answer(context: template.Context, quoted: QuotedAnswer, within: str = "") -> dict[str, Any]:
    """Name the thread that it is shown `within`, and an answer from another one says so."""
    repository, _, number = (quoted.issue or "").rpartition("#")
    page = reverse("thread", args=[*repository.split("/"), number]) if quoted.issue else ""
    return {
        "answer": quoted,
        "page": page,
        "is_linked": page and within not in ("", quoted.issue),
        "is_on_its_page": "request" in context and context["request"].path == page,
    }


@register.inclusion_tag("parts/traceback.html")
def traceback(failure: Failure, beside: Failure | None = None) -> dict[str, Any]:
    """Frames that the failure `beside` it has too are marked."""
    shared = {_site(frame) for frame in beside.frames} if beside else set()
    last = len(failure.frames) - 1
    rows = [_row(f, at == last, _site(f) in shared) for at, f in enumerate(failure.frames)]
    folded = len(rows) - SHOWN_FRAMES if len(rows) > SHOWN_FRAMES + 2 else 0
    lines = failure.message.split("\n")
    return {
        "failure": failure,
        "folded": folded,
        "folded_shared": sum(_site(frame) in shared for frame in failure.frames[:folded]),
        "outer": _joined(rows[:folded]),
        "inner": _joined(rows[folded:]),
        "message": "\n".join(lines[:SHOWN_MESSAGE_LINES]),
        "rest": "\n".join(lines[SHOWN_MESSAGE_LINES:]),
    }


def _site(frame: Frame) -> tuple[str, str]:
    return frame.file.replace("\\", "/").rpartition("/")[2], frame.function


def _row(frame: Frame, has_raised: bool, is_shared: bool) -> str:
    """Not a template: a page of results holds hundreds of frames, and this is ten times as fast."""
    marks = {"own": not frame.is_library, "raised": has_raised, "shared": is_shared}
    file = frame.path or frame.file
    place = f"{file}:{frame.line}" if frame.line else file
    return (
        f'<li class="{" ".join(name for name, applies in marks.items() if applies)}">'
        f"{'<mark>shared</mark> ' if is_shared else ''}<b>{escape(frame.function)}</b> "
        f'<span class="place" title="{escape(frame.file)}">{escape(place)}</span>'
        f"{f'<code>{escape(frame.code)}</code>' if frame.code else ''}</li>"
    )


def _joined(rows: Sequence[str]) -> SafeString:
    return mark_safe("".join(rows))
