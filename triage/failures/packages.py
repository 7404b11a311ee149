"""Which package a frame belongs to, and its path there, whatever the machine."""

import re
import sys
from functools import lru_cache

from triage.failures.model import Frame

STDLIB = "stdlib"
CELL = "<cell>"

_Place = tuple[str, str, bool]

_NOTEBOOK = re.compile(r"Cell In|Input In|<command-|.*(?:ipython-input|ipykernel_\d+/|\.ipynb)")
_INSTALLED = re.compile(
    r".*(?:(?:site|dist)-packages/(?:[^/]+\.egg/)?|\.egg/|\.zip/|bdist\.[^/]+/egg/"
    r"|node_modules/)(.+)"
)
_VERSIONED = re.compile(
    r".*(?:/gems/|/registry/src/[^/]+/|/pkg/mod/(?:[^/@]+/)*)([^/@]+?)[-@]v?\d[^/]*/(.+)"
)
_PYTHON_STDLIB = re.compile(r"(?i).*/lib(?:64)?/(?:(python[\d.]+t?)/)?(.+)")
_OTHER_STDLIB = re.compile(
    r"(?:node:|(?=internal/.*\.js$)|<internal:|.*/go[\d.-]*/(?:libexec/)?src/(?![^/]*\.)"
    r"|/rustc/\w+/"
    r"|/usr/include/|.*/lib/ruby/[\d.]+/)(.+)"
)
_PYTHON_2_MODULES = {"urllib2", "httplib", "ConfigParser", "Queue", "SocketServer", "Tkinter"}
_STDLIB_NAMESPACES = ("java.", "javax.", "jdk.", "sun.", "scala.", "kotlin.", "System.")
_MACHINE_ROOT = re.compile(
    r"(?i)(?:[a-z]:)?/(?:(?:mnt/[a-z]/)?(?:home|users|media|mnt|scratch|volumes)\d*/[^/]+/)?|~/"
)
_PLAIN_FOLDER = re.compile(
    r"(?i)desktop|documents|downloads|\w*projects?|repos?|git(?:hub)?|codes?|work(?:space|ing)?|dev"
    r"|content|g?drive|my ?drive|onedrive.*|colab notebooks|kaggle|home|users|root|opt|srv|tmp|usr"
    r"|var|app|data\d*|src|__w|\.+"
)
_BRANCH_SUFFIX = re.compile(r"-(?:master|main|develop|dev|v?\d[\d.]*)$")


def locate(frame: Frame, language: str) -> Frame:
    if language in ("java", "csharp") and "." in frame.function:
        package, path, is_library = _by_namespace(frame)
    else:
        package, path, is_library = _by_path(frame.file)
    return Frame(frame.file, frame.function, frame.line, frame.code, package, path, is_library)


def _by_namespace(frame: Frame) -> _Place:
    *namespace, _ = frame.function.split(".")
    path = "/".join(namespace).partition("$")[0]
    if frame.function.startswith(_STDLIB_NAMESPACES):
        return STDLIB, path, True
    is_reversed_domain = namespace[0].islower() and len(namespace[0]) <= 3
    return ".".join(path.split("/")[: 2 if is_reversed_domain else 1]), path, False


@lru_cache(maxsize=8192)
def _by_path(file: str) -> _Place:
    file = re.sub(r"[\\/]+", "/", file)
    if _NOTEBOOK.match(file):
        return "", CELL, False
    if file.startswith("<frozen "):
        return STDLIB, file[8:-1].replace(".", "/") + ".py", True
    if installed := _INSTALLED.match(file):
        folders = installed[1].split("/")
        package = "/".join(folders[:2]) if folders[0].startswith("@") else folders[0]
        return package.removesuffix(".py"), installed[1], True
    if versioned := _VERSIONED.match(file):
        return versioned[1], f"{versioned[1]}/{versioned[2]}", True
    if path := _stdlib_path(file):
        return STDLIB, path, True
    return _in_checkout(file)


def _stdlib_path(file: str) -> str | None:
    if python := _PYTHON_STDLIB.match(file):
        module = python[2].partition("/")[0].removesuffix(".py")
        is_known = module in sys.stdlib_module_names or module in _PYTHON_2_MODULES
        if python[1] or (is_known and file.endswith(".py")):
            return python[2]
    other = _OTHER_STDLIB.match(file)
    return other[1] if other else None


def _in_checkout(file: str) -> _Place:
    root = _MACHINE_ROOT.match(file)
    *folders, name = file[root.end() if root else 0 :].split("/")
    folders = folders[_project_start(folders, is_absolute=bool(root)) :]
    if not folders:
        return "", name, False
    package = _BRANCH_SUFFIX.sub("", folders[0])
    return package, "/".join([package, *folders[1:], name]), False


def _project_start(folders: list[str], is_absolute: bool) -> int:
    """A package inside its namesake, else a downloaded archive, else past the usual folders."""
    names = [_BRANCH_SUFFIX.sub("", folder).lower().replace("-", "_") for folder in folders]
    for index in range(len(names) - 1, 0, -1):
        if names[index] in names[max(index - 2, 0) : index] and not _PLAIN_FOLDER.fullmatch(
            names[index]
        ):
            return index
    for index in range(len(folders) - 1, -1, -1):
        if folders[index].endswith(("-master", "-main")):
            return index
    start = 0
    for index, folder in enumerate(folders):
        is_inside_project = index > start and (folder in ("src", "data", "app") or not is_absolute)
        if _PLAIN_FOLDER.fullmatch(folder) and not is_inside_project:
            start = index + 1
    return start
