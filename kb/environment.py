"""Reads TRACEKB_* variables, and refuses a bad value by name."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

T = TypeVar("T")


def setting(name: str, parse: Callable[[str], T], default: T) -> T:
    value = os.environ.get(name, "").strip()
    try:
        return parse(value) if value else default
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} {error}.") from None


def flag(value: str) -> bool:
    if value.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("must be true or false")
    return value.lower() in ("true", "yes", "on", "1")


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ValueError("must be a whole number above 0")
    return int(value)


def url(*schemes: str) -> Callable[[str], str]:
    def parse(value: str) -> str:
        if urlsplit(value).scheme not in schemes:
            raise ValueError(f"must start with {' or '.join(f'{s}://' for s in schemes)}")
        if not _is_well_formed(value):
            raise ValueError("has a bad port, or a password that is not %-encoded")
        return value.rstrip("/")

    return parse


def _is_well_formed(url: str) -> bool:
    """Otherwise a part of the password would pass for the host or path, and be shown."""
    try:
        parts = urlsplit(url)
        is_file = parts.scheme == "sqlite"
        return is_file or (parts.port != 0 and url.count("@") == parts.netloc.count("@"))
    except ValueError:
        return False


def device(value: str) -> str:
    kind, _, number = value.partition(":")
    if kind not in ("cpu", "cuda", "mps") or (number and not number.isdecimal()):
        raise ValueError("must be cpu, cuda, cuda:N or mps")
    return value


def prepare_data_folder(folder: Path) -> str:
    """Makes the folder, for its owner's eyes only, and returns the secret key kept in it."""
    key_file = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "secret-key.lock"):
            key_file.touch(mode=0o600)
            if not key_file.read_text():
                key_file.write_text(secrets.token_urlsafe(50))
            return key_file.read_text()
    except OSError as error:
        raise ImproperlyConfigured(f"TRACEKB_DATA_DIR cannot be used: {error}") from None
