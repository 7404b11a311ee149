"""A comment's own words, without quotations, code, logs and mail trailers."""

import re

MAX_BODY = 65_536  # GitHub's own limit
# People open with the point and end with the outcome, so the middle of a long text can go.
HEAD, TAIL = 900, 300

FENCE = re.compile(r"```+|~~~+")
MAIL_TRAILER = re.compile(
    r"\n(?:On [^\n]{8,160}\n?[^\n]{0,80}wrote:|From: [^\n]{0,120}@|_{20}|Sent from my |Get Outlook)"
    r"|------------------.{0,6}(?:原始邮件|Original)"
)
LOG_LINE = re.compile(
    r"\n(?:[ ]{0,3}>|[ \t]*(?:File \"|Traceback \(|at [\w$.<>]{1,200} ?\(|\[?\d{4}-\d\d-\d\d)"
    r"|[ ]{0,3}#\d{1,3} +(?:0x|/|\[|\d+\.\d)"
    r"|[\w.]{0,80}(?:Error|Exception|Warning): |    |\t)[^\n]*"
)
UNSEEN = re.compile(r"<!--[^>]{0,2000}>|~~[^~]{1,2000}~~|<del>[^<]{0,2000}</del>")


def own_words(body: str) -> str:
    """The prose, in which each block of code is left as an empty span of code."""
    text = "\n" + body[:MAX_BODY]
    if trailer := MAIL_TRAILER.search(text):
        text = text[: trailer.start()]
    if "```" in text or "~~~" in text:
        text = " `` ".join(FENCE.split(text)[::2])
    text = LOG_LINE.sub("", text)
    if len(text) > HEAD + TAIL:
        text = f"{text[:HEAD].rpartition(' ')[0] or text[:HEAD]}\n{text[-TAIL:].split(' ', 1)[-1]}"
    return UNSEEN.sub("", text) if "<" in text or "~~" in text else text
