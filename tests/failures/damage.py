"""What happens to a log on its way into a paste."""

import html
import json
import re
import textwrap


def each_line(change):
    return lambda text: "\n".join(change(n, line) for n, line in enumerate(text.splitlines()))


def prefixed(prefix):
    return each_line(lambda n, line: prefix.format(n=n, s=10 + n % 50) + line)


def hard_wrapped(width):
    return each_line(lambda _, line: "\n".join(re.findall(f".{{1,{width}}}", line)))


def word_wrapped(_, line):
    return textwrap.fill(line, 72, break_long_words=False, break_on_hyphens=False)


def interleaved(n, line):
    return f"api-1    | {line}\ncache-1  | 1:M 10:00:{n:02}.120 * Background saving started"


DAMAGE = {
    "colours": each_line(lambda _, line: f"\x1b[1;31m{line}\x1b[0m"),
    "literal colours": each_line(lambda _, line: f"^[[31m{line}^[[0m"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "progress bar": lambda text: " 40%|████  | 4/10\r 50%|█████ | 5/10 [00:01<00:01, 3it/s]" + text,
    "rank": prefixed("[rank3]: "),
    "MPI": prefixed("[1,2]<stderr>:"),
    "Ray": prefixed("\x1b[36m(Learner pid=4410, ip=10.0.0.7)\x1b[0m "),
    "CI": prefixed("2025-01-02T10:00:{s}.1234567Z "),
    "journal": prefixed("Mar 03 10:00:{s} shed kiln[902]: "),
    "stacked": prefixed("web-1  | (Worker pid=7) ERROR 01-02 10:00:{s} [core.py:70] "),
    "line counter": prefixed("{s}.4s {n} "),
    "unheard-of prefix": prefixed("<<oven/7>> ~ "),
    "interleaved": each_line(interleaved),
    "lost indentation": each_line(lambda _, line: line.strip()),
    "lost newlines": lambda text: " ".join(text.split()),
    "wrapped at 80": hard_wrapped(80),
    "wrapped at 120": hard_wrapped(120),
    "wrapped at words": each_line(word_wrapped),
    "quoted": prefixed("> > "),
    "fenced": lambda text: f"It stops:\n```python\n{text}\n```\nThe data is fine.",
    "inline code": lambda text: f"`{text.strip()}`",
    "bold": lambda text: re.sub(r"__(init|call|getitem)__", r"**\1**", text),
    "entities": html.escape,
    "JSON": lambda text: json.dumps({"level": "error", "msg": "job failed", "stack": text}),
    "prose": lambda text: f"运行时报错：{text.rstrip()}\nHow can I fix this? Thanks!",
}
