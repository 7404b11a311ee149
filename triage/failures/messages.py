"""Where a message ends, and the log or the prose goes on."""

import re

from triage.failures.log import Log
from triage.failures.syntax import AT_FRAME, ERROR_LINE, PYTHON_FRAME

_MAX_LINES = 30
_MAX_LENGTH = 4_000

ANNOUNCES_MORE = re.compile(
    r"(?:[:,(\[{]|^|errors? for \w+|root error\(s\) found\.|while calling \S+|following \w+\."
    r"|\(type \w+\)\.|\.call\(\)\.)$"
)
GIVES_REASON = re.compile(r"(?i)(?:reason|details?|cause|original error(?: was)?): ")
_OTHER_OUTPUT = re.compile(
    r"```|~~~|(?:Original )?Traceback \(|During handling of|The above exception|Exception ignored"
    r"|Exception (?:in thread|raised from)|Process \S+(?::$| finished| exited)|Caused by[: ]"
    r"|Original stack trace|Errors may have originated|Function call stack|Set the environment var"
    r"|[-=_*+#]{5}|\+-|\"\"\"|\[?\d{2,4}[-/:]\d\d[-/:]\d\d|[IWEF]\d{4} |\[end of output|!\[|</|#+ "
    r"|\[?(?:DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL)\b|\S*+ ?\w*Warning: |\[?rank\d|[$>] |>>>"
    r"|(?:\(\S+\) )?(?:PS )?(?:[A-Z]:\\[^>]*+>|[\w.-]+@[\w.-]+[: ])|In \[\d|[^|]{0,40}\d%\|"
    r"|Press any key|Node\.js v|Detected at node|Aborted|Segmentation fault|Killed"
    r"|Exception Type:|Done\.$|note: "
    r"|\.\.\. \d+ (?:more|common)"
    r"|NOTE: If your import|SEARCH STACK|Search Stack|Output is truncated|g?make[:\[]|ld: |clang: "
    r"|Stack trace:|frame #|goroutine \d"
    r"|\[\[?\{*node"
)
_PROSE_START = (
    r"(?:I|I'm|I've|Im|i|My|We|Hi|Hello|Thanks?|Thank you|thanks?|Any(?:one|body)?|any(?:one|body)?"
    r"|How|how|What|what|Why|why|(?:Can|Could|Would|can|could) (?:you|any\w*|some\w*|I)"
    r"|Is (?:there|it"
    r"|this)|Does|Do you|Has any\w*|(?:Please|please|Pls|pls) help|Help|Same|But|Here)"
)
_PROSE = re.compile(rf"{_PROSE_START}\b(?![_.(/-])|@\w|.*(?:\?$|\b(?:I|my|me)\b )|[\u3000-\u9fff]")
_PROSE_AFTER = re.compile(
    rf"(?<=[.!?)'\"`]) +{_PROSE_START}[ ,!.].*|(?<=\w) +(?:Any|How|What|Why|Can|Could"
    r"|Thanks)\b.*[?!]$"
    r"| #\d+$|\s*```.*"
)
_GLUED_CJK = re.compile(
    r"(?<=[A-Za-z\d.)'\"!]) ?[\u3000-\u9fff\uff00-\uffef\uac00-\ud7af][^'\"\\/]*+$"
)
_CJK = re.compile(r"[\u3000-\u9fff\uac00-\ud7af]")


def read_message(log: Log, index: int, first_line: str) -> tuple[str, int]:
    """The message that starts on line `index`, and the index of its last line."""
    lines = [without_prose(first_line)]
    last = index
    if lines[0] != first_line.strip():
        return lines[0], last
    is_block = False
    for below in log.below(index, _MAX_LINES):
        if not (line := log.line(below)):
            continue
        is_announced = bool(ANNOUNCES_MORE.search(lines[-1][-60:]))
        if is_other_output(line, is_announced):
            break
        is_adjacent = below == last + 1
        is_indented = log.indent(below) > log.indent(index) + (not is_adjacent)
        goes_on = is_block or _goes_on(lines[-1], line)
        if not (is_announced or is_indented or (is_adjacent and goes_on)):
            break
        is_block = is_block or is_announced
        lines.append(log.lines[below].rstrip().removesuffix("```"))
        last = below
    return "\n".join(lines).strip()[:_MAX_LENGTH], last


def without_prose(line: str) -> str:
    """One line of a message, without what its author typed after it."""
    line = _PROSE_AFTER.sub("", line.strip())
    if not line.isascii() and (glued := _GLUED_CJK.search(line)):
        before = line[: glued.start()]
        if not _CJK.search(before) and not before.endswith("]"):
            line = before
    if line.count("`") % 2 and "'" not in line[line.rfind("`") :]:
        line = line[: line.rfind("`")]
    return line.strip().removesuffix("**").strip()


def is_other_output(line: str, is_announced: bool) -> bool:
    if _OTHER_OUTPUT.match(line) or PYTHON_FRAME.match(line) or AT_FRAME.match(line):
        return True
    if ERROR_LINE.match(line) or not line.strip("`"):
        return True
    return bool(_PROSE.match(line)) and not (is_announced and line.endswith((".", ":")))


def _goes_on(above: str, line: str) -> bool:
    """Whether a line that is not indented still belongs to the one above."""
    if above.count("(") + above.count("[") > above.count(")") + above.count("]"):
        return True
    if GIVES_REASON.match(line):
        return True
    is_sentence = line[0].isupper() and line.endswith((".", ":")) and line.count(" ") > 3
    return is_sentence or line.startswith(("[", "Hint:", "Invoked with", "Require stack", "(Back"))
