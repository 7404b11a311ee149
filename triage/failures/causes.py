"""Tells causes from the wrappers that report them and the fallout that follows them."""

import re

from triage.failures.forms.signals import signal_in
from triage.failures.log import Evidence, Sighting
from triage.failures.model import Kind, short_name

_WRAPPER_TYPES = {
    "CalledProcessError", "ChildFailedError", "ProcessRaisedException", "ProcessExitedException",
    "RemoteTraceback", "_RemoteTraceback", "ExceptionGroup", "BaseExceptionGroup", "SystemExit",
    "RayTaskError", "RayActorError", "ActorDiedError", "TuneError", "Py4JJavaError", "RetryError",
    "PythonException", "BrokenProcessPool", "EngineDeadError", "InstantiationException",
    "DistutilsExecError", "SIGABRT",
}  # fmt: skip
_WRAPPER_MESSAGE = re.compile(
    r"^Caught \w+ in |^in (?:user|converted) code|^Traceback \(|Process \d+ terminated with|^ray::"
    r"|^Failed to import \S+ because|exited unexpectedly|(?i:see (?:the )?(?:\w+ ){0,2}above)"
    r"|^Error (?:compiling objects|building extension)|(?:command|Command).{0,300} (?:failed|errored)"
    r"|subprocess-exited-with|metadata-generation-failed|legacy-install-failure|ld returned \d"
    r"|Failed (?:building|to build)|Could not build wheels|could not compile|aborting due to"
    r"|failed to (?:solve|run custom build)|[Ee]xited with (?:exit )?(?:code|status)|ResolutionImpossible"
    r"|Process completed with exit|did not complete successfully|^failed \(exitcode|^LNK1120"
    r"|^An error occurred while (?:generating|calling)|^Could not import module|^Job failed"
)
_FALLOUT_TYPES = {
    "BrokenPipeError",
    "KeyboardInterrupt",
    "CancelledError",
    "SIGTERM",
    "SignalException",
}
_FALLOUT_MESSAGE = re.compile(
    r"Broken pipe|Connection (?:closed|reset) by (?:remote )?peer.{0,5}\[|gloo.*Connection (?:closed|reset)"
    r"|^Event loop is closed|interpreter shutdown|NCCL communicator was aborted|CANCELLED AT"
    r"|remote process exited|^\*\*\* (?:STEP|JOB)|write EPIPE"
)
_LOST_PEER_TYPES = {"EOFError", "ConnectionResetError", "ConnectionRefusedError", "Empty"}
_WAITING = re.compile(r"collective operation timeout|Timed out waiting|Socket Timeout")
_CONTROL_FLOW = {
    "KeyError", "AttributeError", "IndexError", "StopIteration", "StopAsyncIteration", "Empty",
    "LookupError", "CancelledError", "WouldBlock", "_FallbackException", "_NotOkStatusException",
}  # fmt: skip
_PROBES = {"ImportError", "ModuleNotFoundError", "TypeError", "ValueError"}
_HANDLER_CODE = re.compile(
    r"\b(?:e|ex|exc|err|error|exception|traceback)\b|\blog|print|close|clean|shutdown|remove|rmtree"
)
_CARRIES_SIGNAL = {
    "CalledProcessError", "ProcessExitedException", "RuntimeError", "Exception", "WorkerLostError",
}  # fmt: skip


def judge(sightings: list[Sighting]) -> list[Sighting]:
    """Sets the kind of each sighting, and adds the signals that wrappers report."""
    sightings = [*sightings, *filter(None, map(_reported_signal, sightings))]
    for sighting in sightings:
        if sighting.kind == "cause":
            sighting.kind = _kind_alone(sighting)
        if _WAITING.search(sighting.message[:400]):  # for a peer, whose own error is the cause
            sighting.evidence = min(sighting.evidence, Evidence.ERROR_LINE)
    roots: dict[Sighting, Sighting] = {}
    for sighting in sightings:
        if sighting.handling:
            roots[sighting] = _settle(roots.get(sighting.handling, sighting.handling), sighting)
    return sightings


def _reported_signal(wrapper: Sighting) -> Sighting | None:
    is_carrier = short_name(wrapper.type) in _CARRIES_SIGNAL
    if not is_carrier or not (name := signal_in(wrapper.message.partition("\n")[0][-400:])):
        return None
    wrapper.kind = "wrapper"
    span = wrapper.first, wrapper.at, wrapper.last
    return Sighting(wrapper.language, name, wrapper.message, *span, [], wrapper.evidence)


def _kind_alone(sighting: Sighting) -> Kind:
    name, headline = short_name(sighting.type), sighting.message[:400].partition("\n")[0]
    if name in _FALLOUT_TYPES or _FALLOUT_MESSAGE.search(headline):
        return "fallout"
    innermost = sighting.frames[-1] if sighting.frames else None
    if innermost and name in _LOST_PEER_TYPES and "multiprocessing" in innermost.file:
        return "fallout"
    if innermost and innermost.function == "__del__":
        return "fallout"
    return "wrapper" if name in _WRAPPER_TYPES or _WRAPPER_MESSAGE.search(headline) else "cause"


def _settle(earlier: Sighting, later: Sighting) -> Sighting:
    """Decides which link of a chain is the cause so far, and marks the other."""
    if _is_raised_again(earlier, later):
        earlier.frames = later.frames = [*later.frames, *earlier.frames][-200:]
        later.kind = earlier.kind
        return earlier
    if earlier.kind == "wrapper" or (later.kind == "cause" and _was_expected(earlier, later)):
        earlier.kind = "fallout" if earlier.kind == "cause" else earlier.kind
        return later
    if later.kind == "cause":
        later.kind = "wrapper" if _is_translation(later) else "fallout"
    return earlier


def _is_raised_again(earlier: Sighting, later: Sighting) -> bool:
    is_same_type = short_name(earlier.type) == short_name(later.type)
    return is_same_type and earlier.message.partition("\n")[0] == later.message.partition("\n")[0]


def _is_translation(later: Sighting) -> bool:
    return later.is_deliberate or not later.frames or "raise" in later.frames[-1].code


def _was_expected(earlier: Sighting, later: Sighting) -> bool:
    """Whether the code provoked the earlier exception to test something, and then went on."""
    name = short_name(earlier.type)
    if earlier.evidence is Evidence.MENTION:
        return True
    is_shallow = len(earlier.frames) <= 1
    if _is_translation(later):
        is_lookup = name in _CONTROL_FLOW and (len(earlier.frames) <= 3 or name != "AttributeError")
        is_conversion = name in ("TypeError", "ValueError") and is_shallow
        is_quoted = len(earlier.message) > 20 and earlier.message[:60] in later.message
        return (is_lookup or is_conversion) and not is_quoted
    is_handler_broken = bool(_HANDLER_CODE.search(later.frames[0].code))
    return (name in _CONTROL_FLOW or (name in _PROBES and is_shallow)) and not is_handler_broken
