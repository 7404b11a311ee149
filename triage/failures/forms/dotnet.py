""".NET exceptions. `--->` leads to an inner one, whose frames are printed first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from triage.failures.forms.at_stacks import Dialect, frame_of, read_stacks
from triage.failures.log import Form, Log, Sighting

# The runtime translates "at", "in" and "line".
_AT = ("at ", "bei ", "en ", "à ", "在 ", "в ", "場所 ")
_FRAME = re.compile(
    rf"(?:{'|'.join(_AT)})(?P<function>[\w`]++\.[\w.`<>$|+\[\],]++) ?\((?![^)]*:\d)[^()]*+\)"
    r"(?: \[0x\w+\])?(?: \S+ (?P<file>.+?):(?:\w+ )?(?P<line>\d{1,9})\.?)?$"
)
_HEADER = re.compile(
    r"(?<![\w.])(?P<type>(?:[A-Z]\w*+\.)*+[A-Z]\w*+(?<=Exception))(?<![^\w.]Exception)(?<!^Exception)(?:`\d\S*)?"
    r"(?: \([\dx, A-F-]+\))?(?:: ?(?P<message>.*)|$)"
)
_STATE_MACHINE = re.compile(r"<(\w+)>d__\d+(?:`\d)?\.MoveNext$")
_DOTNET = Dialect("csharp", _HEADER, lambda line: frame_of(_FRAME.match(line)), _AT)
_INNER = "---> "


def _read(log: Log) -> Iterator[Sighting]:
    for sighting in read_stacks(log, _DOTNET):
        sighting.frames = [
            replace(frame, function=_STATE_MACHINE.sub(r"\1", frame.function))
            for frame in sighting.frames
        ]
        yield from _unwrapped(log, sighting)


def _unwrapped(log: Log, sighting: Sighting) -> Iterator[Sighting]:
    """The innermost exception and its wrappers, whether they share a line or not."""
    at = sighting.at
    while _INNER in sighting.message:
        outer, _, inner = sighting.message.partition(_INNER)
        if not (header := _HEADER.match(inner)):
            break
        yield Sighting("csharp", sighting.type, outer.strip(), at, at, at, kind="wrapper")
        sighting.type, sighting.message = header["type"], inner[header.end("type") + 1 :].strip()
    yield sighting
    while log.line(at).startswith(_INNER) and (header := _HEADER.search(log.line(at - 1))):
        at -= 1
        yield Sighting(
            "csharp", header["type"], header["message"] or "", at, at, at, kind="wrapper"
        )


FORM = Form(("Exception",), _read)
