"""A search reply, for a terminal."""

import os
import re
import textwrap
from typing import Any

import click

from triage.commands.client import Reply

ANSWER_LINES = 14
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_VERDICTS = {
    "known": ("Seen before.", "green"),
    "related": ("Not this very failure, but similar ones were seen.", "yellow"),
    "unknown": ("Not seen before.", "yellow"),
}


def plain(text: object) -> str:
    """Without the characters by which text could steer a terminal."""
    return _CONTROLS.sub("", str(text))


def show(reply: Reply, *, err: bool = False) -> None:
    verdict, colour = _VERDICTS[reply["verdict"]]
    parts = [_cause(reply["failures"][0])] if reply["failures"] else []
    if parts:
        parts.append(click.style(verdict, fg=colour))
    if reply["group_answer"]:
        parts.append(_answer(reply["group_answer"]))
    results = [r for r in reply["results"] if r["match"] != "related" or not reply["failures"]]
    parts += map(_result, results)
    if reply["missing_packages"]:
        parts.append(plain(f"Not imported: {', '.join(reply['missing_packages'])}"))
    if reply["github_search"]:
        parts.append(plain(f"Search GitHub: {reply['github_search']}"))
    text = "\n\n".join(parts) or "No error in this text, and no thread with these words."
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def _cause(failure: dict[str, Any]) -> str:
    message = textwrap.shorten(plain(failure["message"])[:1000], 300, placeholder=" …")
    lines = [
        click.style(plain(failure["type"]), fg="red", bold=True) + (message and f": {message}")
    ]
    if failure["frames"]:
        frame = failure["frames"][-1]
        place = ":".join(str(part) for part in (frame["file"], frame["line"]) if part)
        lines.append(_dim(f"  at {frame['function']} ({place})"))
    if failure["kind"] != "cause":
        lines.append("  This only follows from another error. The cause is in the lines above it.")
    return "\n".join(lines)


def _result(result: dict[str, Any]) -> str:
    facts = [result["issue"], result["state"], ", ".join(result["reasons"])]
    lines = [click.style(plain(result["title"]), bold=True), _dim(" · ".join(filter(None, facts)))]
    answer = result["answer"]
    lines.append(_answer(answer) if answer else "No answer in this thread.")
    if url := (answer and answer["url"]) or result["url"]:
        lines.append(click.style(plain(url), fg="blue", underline=True))
    return "\n".join(lines)


def _answer(answer: dict[str, Any]) -> str:
    lines = plain(answer["body"]).strip().splitlines()
    shown = [*lines[:ANSWER_LINES], "…"] if len(lines) > ANSWER_LINES else lines
    role = f" ({answer['role']})" if answer["role"] != "unknown" else ""
    heading = plain(f"{answer['grade'].capitalize()}: {answer['author'] or 'someone'}{role} wrote")
    return "\n".join([click.style(heading, fg="green"), *(f"  │ {line[:500]}" for line in shown)])


def _dim(text: str) -> str:
    return click.style(plain(text), dim=True)
