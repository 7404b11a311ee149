"""One module for each way of printing a failure. To add a form, list it here."""

from collections.abc import Iterator

from triage.failures.forms import (
    builds,
    dotnet,
    error_lines,
    go,
    java,
    native,
    node,
    phrases,
    pytest_reports,
    python,
    ruby,
    rust,
    signals,
)
from triage.failures.log import Log, Sighting

# Where two forms read the same line, the earlier one has it.
_FORMS = (
    java.FORM,
    dotnet.FORM,
    node.FORM,
    ruby.FORM,
    go.FORM,
    rust.FORM,
    native.FORM,
    pytest_reports.FORM,
    python.FORM,
    signals.FORM,
    builds.FORM,
    error_lines.FORM,
    phrases.FORM,
)
_ALL_CUES = dict.fromkeys(cue for form in _FORMS for cue in form.cues)
CUES = tuple(cue for cue in _ALL_CUES if sum(other in cue for other in _ALL_CUES) == 1)
"""A text without any of these holds no failure."""


def sightings(log: Log) -> Iterator[Sighting]:
    taken: set[int] = set()
    for form in _FORMS:
        if any(map(log.text.__contains__, form.cues)):
            found = [sighting for sighting in form.read(log) if sighting.at not in taken]
            for sighting in found:
                taken.update(range(sighting.first, sighting.last + 1))
            yield from found
