from triage.failures import Failure
from triage.failures.packages import STDLIB

_NAMESPACED = ("java", "csharp")


def packages_of(failure: Failure, repository: str) -> list[str]:
    """Innermost first: libraries and the project itself, but not the folders of its users."""
    project = repository.lower().rpartition("/")[2].replace("-", "_")
    stack = (
        frame.package
        for frame in reversed(failure.frames)
        if frame.is_library
        or failure.language in _NAMESPACED
        or frame.package.lower().replace("-", "_") == project
    )
    return [name for name in dict.fromkeys(stack) if name not in ("", STDLIB)]
