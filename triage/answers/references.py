"""Other threads that a thread sends its reader to."""

import re

from triage.records import Thread


def referenced_threads(thread: Thread) -> list[str]:
    text = " ".join(comment.body[:2000] for comment in thread.comments)
    numbers = re.findall(r"(?i)(?:duplicate of|see) #(\d{1,9})\b", text)
    return list(dict.fromkeys(f"{thread.repository}#{number}" for number in numbers))
