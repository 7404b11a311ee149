"""One identity for the same failure on every machine."""

import hashlib
import re
from collections.abc import Sequence

from triage.failures.forms.native import ABORT_REASON
from triage.failures.forms.signals import DESCRIPTIONS
from triage.failures.model import Frame, short_name
from triage.failures.packages import CELL, STDLIB
from triage.failures.templates import template_of

# Classes that one release or platform raises where another raises the other.
_SAME_CLASS = {
    "ModuleNotFoundError": "ImportError",
    "OutOfMemoryError": "RuntimeError",
    "AcceleratorError": "RuntimeError",
    "RecursionError": "RuntimeError",
    "_ArrayMemoryError": "MemoryError",
}
_GENERIC_CLASSES = {"KeyError", "NullPointerException", "NullReferenceException", "JSONDecodeError"}
_GENERIC = re.compile(
    r"^(?:range|int|float|min|max|len|zip|isinstance|issubclass|ord|chr)\(\) |raised StopIteration|"
    r"'(?:NoneType|int|str|float|bool|list|tuple|dict|set|bytes|function|module|method)'"
    r"|index (?:N is )?out of|out of (?:range|bounds)|indices must be|division by zero|to unpack"
    r"|object is not (?:callable|subscriptable|iterable)|unsupported operand|invalid literal"
    r"|could not convert string|codec can't|recursion depth|math domain|empty (?:sequence|list)"
    r"|^\[(?:Errno (?:2|13|17|20|21|22)|WinError \d+)\]|invalid syntax|unexpected indent|unindent"
    r"|nil pointer|nil map|properties of (?:undefined|null)|for nil$|on a `None` value|^assert N"
    r"|Object reference not set|is not a function|^Ran out of input|_M_range_check|^expected '"
    r"|could not be broadcast|^cannot reshape array|^(?:[Ss]ize|[Ss]hape) mismatch|shapes cannot be"
    r"|^The size of tensor|^Sizes of tensors|on an `Err` value|^For input string|^Cannot invoke"
    r"|^Command '|^unterminated string|^DLL load failed(?::|$)|not NoneType|got None"
    r"|referenced before assignment|^need at least one|closed file|changed size during|is empty$"
    r"|^must be str|is not in list|timed out$|^setting an array element|substring not found"
    r"|^False is not true|^The truth value|^too many indices|^\[Errno 111\]|\(\) takes N"
)
_BARE_IMPORT = re.compile(r"cannot import name '\w+'")
_IMPORTED_FROM = re.compile(r"from (\w[\w.]*) import")
_ERRNO = re.compile(r"\[Errno (?!2\]|0\])-?\d+\]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MIN_WORDS = 3
# Frames that fail on behalf of their caller.
_GO_BETWEENS = {
    "__getattr__", "__getattribute__", "get_loc", "get_item", "_get_item_cache",
    "load_dynamic", "load_module", "import_module",
}  # fmt: skip
_COMMON_FUNCTIONS = {"", "main", "forward", "run", "train", "call", "init", "getitem", "fit"}


def template_for(type_: str, message: str, frames: Sequence[Frame]) -> str:
    if type_ in DESCRIPTIONS and not ABORT_REASON.search(message):
        return DESCRIPTIONS[type_]
    name = short_name(type_)
    code = frames[-1].code if frames else ""
    is_unexplained = not message or message.startswith("assert ")  # pytest fills in the values
    if name == "AssertionError" and is_unexplained and code.startswith("assert"):
        message = code.partition("  #")[0]
    template = template_of(name, message)
    # Python names the module only since 3.7, but the failing line always did.
    if _BARE_IMPORT.fullmatch(template) and (source := _IMPORTED_FROM.match(code)):
        return f"{template} from '{source[1]}'"
    return template


def is_generic(type_: str, template: str) -> bool:
    if short_name(type_) in _GENERIC_CLASSES or template in DESCRIPTIONS.values():
        return True
    return len(_WORD.findall(template)) < _MIN_WORDS or bool(_GENERIC.search(template))


def fingerprint(type_: str, template: str, site: str) -> str:
    name = short_name(type_)
    name = (
        "OSError" if template.startswith(("[Errno", "[WinError")) else _SAME_CLASS.get(name, name)
    )
    if errno := _ERRNO.match(template):  # its words depend on the system's language
        template = errno[0]
    words = re.sub(r"""[\s'"`]+""", "", template)
    identity = ascii((name, words, site)).encode()
    return hashlib.blake2b(identity, digest_size=8).hexdigest()


def site_of(frames: Sequence[Frame]) -> str:
    """The place to blame. A name such as `main` tells too little, so there the code counts."""
    if not frames:
        return ""
    frame = next((frame for frame in reversed(frames) if not _is_go_between(frame)), frames[-1])
    file = frame.path.rpartition("/")[2].replace("_", "")
    function = re.split(r"[.:]", frame.function)[-1].strip("_")
    is_common = function in _COMMON_FUNCTIONS or function.startswith("<") or frame.path == CELL
    if is_common and frame.code:
        return "".join(frame.code.partition(" #")[0].split())
    return f"{file} {function}"


def _is_go_between(frame: Frame) -> bool:
    is_lookup = frame.is_library and frame.function == "__getitem__"
    is_compiled = frame.path.endswith((".pyx", ".pxi"))
    return frame.package == STDLIB or frame.function in _GO_BETWEENS or is_lookup or is_compiled
