"""Tells causes from the wrappers that report them and the fallout that follows them."""

import re
from itertools import chain

from triage.failures.chains import settle_chains
from triage.failures.forms import error_lines, phrases
from triage.failures.forms.native import ABORT_REASON
from triage.failures.forms.python import UNKNOWN_TYPE
from triage.failures.forms.signals import DESCRIPTIONS, signal_in
from triage.failures.log import Evidence, Log, Sighting
from triage.failures.model import Kind, short_name

_WRAPPER_TYPES = {
    "CalledProcessError", "ChildFailedError", "ProcessRaisedException", "ProcessExitedException",
    "RemoteTraceback", "_RemoteTraceback", "ExceptionGroup", "BaseExceptionGroup", "SystemExit",
    "RayTaskError", "RayActorError", "ActorDiedError", "TuneError", "Py4JJavaError", "RetryError",
    "PythonException", "BrokenProcessPool", "EngineDeadError", "InstantiationException",
    "DistutilsExecError", "BackendCompilerFailed",
}  # fmt: skip
_WRAPPER_MESSAGE = re.compile(
    # Workers, launchers and lazy imports
    r"^Caught \w+ in |^in (?:user|converted) code|^Traceback \(|Process \d+ terminated with|^ray::"
    r"|^Failed to import \S+ because|^Could not import module|(?:exited|died) unexpectedly"
    r"|^failed \(exitcode|^Job (?:failed|aborted)|^An error occurred while (?:generating|calling)"
    r"|^(?:Worker|Engine)[\w ]{0,12} (?:initialization failed|failed to (?:start|boot))"
    r"|^(?:Unable|Failed) to (?:start|launch|spawn) (?:the |a )?(?:sub|child |worker )process"
    r"|because .{0,60}raise[sd] an (?:exception|error)|^Restoring from checkpoint failed"
    # Installers and build tools
    r"|subprocess-exited-with|metadata-generation-failed|legacy-install-failure"
    r"|^Failed (?:building|to build)|^Could not build wheels|^ResolutionImpossible"
    r"|^Error (?:compiling objects|building extension)|^could not compile|^aborting due to"
    r"|^failed to (?:solve|run custom build)|ld returned \d|^link(?:er|ing) .{0,20}failed"
    r"|^LNK1120|^MSB(?:3073|8066|6006)"
    # Anything that only points elsewhere
    r"|^[Cc]ommand (?:['\"](?!.*timed out)|failed|errored)|did not complete successfully"
    r"|(?:[Ee]xited|completed) with (?:exit )?(?:code|status)|[Ss]ee (?:the )?(?:\w+ ){0,3}above"
    r"|^An (?:exception|error) (?:has )?occurred\W*$|^Non-zero exit code|^Encountered errors"
)
_MAX_WRAPPERS = 20
_FALLOUT_TYPES = {"KeyboardInterrupt", "SIGTERM", "SignalException"}
_FALLOUT_MESSAGE = re.compile(
    r"Broken pipe|Connection (?:closed|reset) by (?:remote )?peer \[|gloo.*Connection (?:closed"
    r"|reset)"
    r"|^Event loop is closed|interpreter shutdown|NCCL communicator was aborted|CANCELLED AT"
    r"|remote process exited|write EPIPE|: Terminated$|pipe is being closed|pipe has been ended"
)
_LOST_PEER_TYPES = {"EOFError", "ConnectionResetError", "ConnectionRefusedError", "Empty"}
_WAITING = re.compile(r"collective operation timeout|Timed out waiting|Socket Timeout")
_CARRIES_SIGNAL = {
    "CalledProcessError", "ProcessExitedException", "RuntimeError", "Exception", "WorkerLostError",
    "TerminatedWorkerError",
}  # fmt: skip


def rank_by_cause(sightings: list[Sighting], numbers: list[int]) -> list[Sighting]:
    """Sets the kind of each sighting, and puts the likeliest cause first."""
    sightings = _with_cut_offs_completed(sightings)
    sightings += [signal for sighting in sightings if (signal := _reported_signal(sighting))]
    for sighting in sightings:
        if sighting.kind == "cause":
            sighting.kind = _kind_alone(sighting)
        if _WAITING.search(sighting.message[:400]):  # for a peer, whose own error is the cause
            sighting.evidence = min(sighting.evidence, Evidence.ERROR_LINE)
    sightings = settle_chains(sightings)
    wrappers = [sighting for sighting in sightings if sighting.kind == "wrapper"][:_MAX_WRAPPERS]
    sightings += [inner for wrapper in wrappers if (inner := _reported_error(wrapper))]
    return sorted(sightings, key=lambda one: (*_rank(one), numbers[one.at]))


def _rank(sighting: Sighting) -> tuple[int, int]:
    """Causes lead, unless they are hearsay next to a wrapper or fallout that was really printed."""
    is_hearsay = sighting.evidence is Evidence.MENTION
    return ("cause", "wrapper", "fallout").index(sighting.kind) + 2 * is_hearsay, -sighting.evidence


def _with_cut_offs_completed(sightings: list[Sighting]) -> list[Sighting]:
    """Hands the frames of a traceback without its last line to that line, if quoted elsewhere."""
    quoted = {
        short_name(sighting.type): sighting
        for sighting in reversed(sightings)
        if sighting.language == "python" and sighting.message and not sighting.frames
    }
    has_whole = any(one.frames and one.evidence is Evidence.CRASH for one in sightings)
    kept = []
    for sighting in sightings:
        if sighting.frames and sighting.evidence is Evidence.MENTION:
            is_unknown = sighting.type == UNKNOWN_TYPE
            if is_unknown and has_whole:
                continue
            name = next(iter(quoted)) if is_unknown and len(quoted) == 1 else sighting.type
            if line := quoted.pop(short_name(name), None):
                line.frames, line.evidence = sighting.frames, Evidence.CRASH
                continue
        kept.append(sighting)
    return kept


def _reported_signal(wrapper: Sighting) -> Sighting | None:
    is_carrier = short_name(wrapper.type) in _CARRIES_SIGNAL
    if not is_carrier or not (name := signal_in(wrapper.message.partition("\n")[0][-400:])):
        return None
    wrapper.kind = "wrapper"
    span = wrapper.first, wrapper.at, wrapper.last
    return Sighting(wrapper.language, name, wrapper.message, *span, [], wrapper.evidence)


def _reported_error(wrapper: Sighting) -> Sighting | None:
    """The error that a wrapper quotes, for when its own traceback was not pasted."""
    if wrapper.handling:
        return None
    lines = wrapper.message.split("\n")
    message = Log(lines, [0] * len(lines))
    for inner in chain(error_lines.FORM.read(message), phrases.FORM.read(message)):
        if inner.type != "error" and _kind_alone(inner) == "cause":
            inner.first, inner.at, inner.last = wrapper.first, wrapper.at, wrapper.last
            inner.evidence = min(wrapper.evidence, Evidence.COMPLAINT)
            return inner
    return None


def _kind_alone(sighting: Sighting) -> Kind:
    name, headline = short_name(sighting.type), sighting.message[:400].partition("\n")[0]
    if name in _FALLOUT_TYPES or _FALLOUT_MESSAGE.search(headline):
        return "fallout"
    if sighting.frames:
        innermost = sighting.frames[-1]
        has_lost_peer = name in _LOST_PEER_TYPES and "multiprocessing" in innermost.file
        if has_lost_peer or innermost.function == "__del__":
            return "fallout"
    if name in DESCRIPTIONS:
        is_explained = name != "SIGABRT" or sighting.frames or ABORT_REASON.search(headline)
        return "cause" if is_explained else "wrapper"
    if name == "CancelledError" and not headline:
        return "fallout"
    if sighting.message.endswith("in user code:") or (name == "RemoteError" and not headline):
        return "wrapper"
    return "wrapper" if name in _WRAPPER_TYPES or _WRAPPER_MESSAGE.search(headline) else "cause"
