"""From text to ranked failures."""

import hashlib
import re

from triage.failures.model import Failure, Frame, short_name

RULES_VERSION = 1
MAX_PASTE_BYTES = 10 * 1024 * 1024

_FRAME = re.compile(r'File "([^"]+)", line (\d{1,9}), in (\S+)|^(\S+\.py|<\S+>) in ([\w<>]+)')
_ERROR = re.compile(r"(?<![\w.])([\w.]{0,99}(?:Error|Exception))(?:: (.*)|$)")


def read_failures(text: str) -> list[Failure]:
    if "Error" not in text and "Exception" not in text:
        return []
    found: dict[str, Failure] = {}
    frames: list[Frame] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = line[:1000].strip()
        if at := _FRAME.search(line):
            file = (at[1] or at[4]).replace("\\", "/")
            _, installed, path = file.rpartition("-packages/")
            path = path if installed else file.rsplit("/", 1)[-1]
            package = path.split("/")[0] if installed else ""
            row = int(at[2]) if at[2] else None
            frames.append(Frame(file, at[3] or at[5], row, "", package, path, bool(installed)))
        elif error := _ERROR.search(line):
            message = error[2] or ""
            template = re.sub(r"\d+", "N", message)
            key = hashlib.blake2b(ascii((short_name(error[1]), template)).encode(), digest_size=8)
            found[key.hexdigest()] = Failure(
                "python", error[1], message, tuple(frames), "cause", 1,
                template, key.hexdigest(), not message, (number, number),
            )  # fmt: skip
            frames = []
    return sorted(found.values(), key=lambda failure: not failure.frames)[:20]
