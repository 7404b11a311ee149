"""Java and the other JVM languages. The last `Caused by:` is the cause."""

import re
from collections.abc import Iterator

from triage.failures.forms.at_stacks import Dialect, frame_of, read_stacks
from triage.failures.log import Form, Log, Sighting

_FRAME = re.compile(
    r"at (?:[\w.@-]*+/){0,2}(?P<function>[\w$]++\.[\w$.<>/-]++) ?\((?P<file>[\w$-]++\.\w++"
    r"|Native Method|Unknown Source|<\w+>|SourceFile)(?::(?P<line>\d{1,9}))?\)"
)
_HEADER = re.compile(
    r"(?<![\w.$/\[])(?P<type>(?:(?:[a-z_]\w*+\.)++|(?<=\" )|(?<=^Caused by: ))[A-Z][\w$]*+)"
    r"(?:: ?(?P<message>.*)|$)",
    re.ASCII,
)
_JAVA = Dialect("java", _HEADER, lambda line: frame_of(_FRAME.match(line)))


def _read(log: Log) -> Iterator[Sighting]:
    outer: Sighting | None = None
    suppressed_depth: int | None = None
    for sighting in read_stacks(log, _JAVA):
        line, depth = log.line(sighting.at), log.indent(sighting.at)
        if line.startswith("Suppressed: "):
            sighting.kind, suppressed_depth = "fallout", depth
        elif line.startswith("Caused by") and depth and depth == suppressed_depth:
            sighting.kind = "fallout"
        else:
            if outer and line.startswith("Caused by"):
                outer.kind = "wrapper"
            outer, suppressed_depth = sighting, None
        yield sighting
    if outer and any(index > outer.last for index in log.holding("Caused by: ")):
        outer.kind = "wrapper"


FORM = Form(("Exception", "Error"), _read)
