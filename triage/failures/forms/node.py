"""JavaScript errors as V8 prints them, in Node.js or a browser."""

import re
from collections.abc import Iterator

from triage.failures.forms.at_stacks import Dialect, frame_of, read_stacks
from triage.failures.log import Form, Log, Sighting

_FRAME = re.compile(
    r"at (?:async )?(?:(?:new )?(?P<function>[^\s(]++)(?: \[as \S+\])? \()?"
    r"(?P<file>[^()]{1,400}?):(?P<line>\d{1,9}):\d+\)?(?: \{|,)?$"
)
_HEADER = re.compile(
    r"(?<![\w.])(?P<type>\w++(?:(?<=Error)|(?<=Exception)))(?: \[\w+\])?(?:: ?(?P<message>.*)|$)"
)
_NODE = Dialect("javascript", _HEADER, lambda line: frame_of(_FRAME.match(line)))
_HEAP = re.compile(r"FATAL ERROR: .*(JavaScript heap out of memory)")
_MAX_PROPERTIES = 15


def _read(log: Log) -> Iterator[Sighting]:
    outer: Sighting | None = None
    for sighting in read_stacks(log, _NODE):
        if outer and sighting.at - outer.last < _MAX_PROPERTIES:
            between = "\n".join(log.lines[outer.last + 1 : sighting.at + 1])
            if any(link in between for link in ("cause]: ", "cause: ", "Caused by", "[errors]")):
                outer.kind = "wrapper"
        yield (outer := sighting)
    for index in log.holding("FATAL ERROR: "):
        if heap := _HEAP.search(log.lines[index]):
            yield Sighting("javascript", "FatalError", heap[1], index, index, index)


FORM = Form(("Error", "Exception", "FATAL ERROR: "), _read)
