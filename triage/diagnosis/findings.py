from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Finding:
    subject: str
    state: str
    advice: str = ""  # only a problem has some


def address(url: str) -> str:
    """Without the user, the password and the query, which can hold a password too."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
