"""Single values, from any spelling that a dump has to the one that records have."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from dateutil import parser

Json = dict[str, Any]

MAX_INTEGER = 2**63 - 1
MAX_NAME = 255
MAX_URL = 500

_SURROGATE = re.compile("[\ud800-\udfff]")
_URL = re.compile(rf"https?://[!#-;=?-~]{{1,{MAX_URL - 8}}}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.' ]\d{3})+")
_DECIMAL = re.compile(r"\d{1,19}(?:\.\d{1,19})?(?:[eE]\+?\d{1,2})?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d{2,4}\b")
_BLANKS = {"", "nan", "nat", "none", "null", "n/a", "na", "-"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


class BadRecord(ValueError):
    """The message is the cause that the admin reads."""


def storable(value: str) -> str:
    """Without NUL and lone surrogates, which databases and tokenizers refuse."""
    value = value.replace("\0", "")
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def text(value: object) -> str:
    if not isinstance(value, str):
        return str(value) if isinstance(value, int | float) and not is_blank(value) else ""
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    if value.isascii():
        return value.replace("\0", "")
    return unicodedata.normalize("NFC", storable(value))


def line(value: object) -> str:
    return " ".join(text(value).split())


def word(value: object) -> str:
    """A name or a keyword."""
    return text(value).strip()[:MAX_NAME] if value else ""


def web_url(value: object) -> str:
    found = _URL.fullmatch(value.strip()) if isinstance(value, str) else None
    return found[0] if found else ""


def login_of(user: object) -> str:
    """From a user object, a login or a profile's URL. A deleted account has none."""
    login = word(user.get("login") if isinstance(user, dict) else user)
    if login.startswith("app/"):
        return "" if login == "app/" else f"{login.removeprefix('app/')}[bot]"
    if "/" in login:
        login = text(unquote(login.rpartition("/")[2]))
    return "" if login == "ghost" else login


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    """The objects of an array or of a GraphQL connection."""
    if isinstance(value, dict):
        edges = value.get("edges")
        value = value.get("nodes") or [edge.get("node") for edge in objects(edges)]
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str | float) and word(str(value)).lower() in _BLANKS)


def is_true(value: object) -> bool:
    return bool(value) and not is_blank(value) and word(value).lower() not in ("false", "no", "0")


def literal(value: object) -> object:
    """The list or object that pandas or SQLite wrote into a cell; any other value as it is."""
    if not (isinstance(value, str) and value.startswith(("[", "{"))):
        return value
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return parse(value)
    return value


def integer(value: object, field: str) -> int | None:
    if type(value) is int and 0 <= value <= MAX_INTEGER:
        return value
    if is_blank(value):
        return None
    digits = unicodedata.normalize("NFKC", word(str(value))).removeprefix("#")
    if re.fullmatch(r"[1-9]\d{0,2}\.000", digits):
        raise BadRecord(f"{field} is {digits}, which is ambiguous; write it without the point")
    if _THOUSANDS.fullmatch(digits):
        digits = re.sub(r"\D", "", digits)
    if _DECIMAL.fullmatch(digits) and (number := Decimal(digits)) <= MAX_INTEGER and not number % 1:
        return int(number)
    raise BadRecord(f"{field} is {value!r:.40}, not a whole number below 2^63")


def moment(value: object, field: str, day_first: bool | None = None) -> datetime | None:
    """A time in UTC, which is also the zone of a time that names none."""
    if value is None:
        return None
    try:
        found = _parse_time(value, day_first)
        if found is None or found.year == 1:  # Go's zero time
            return None
        return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except BadRecord as error:
        raise BadRecord(f"{field} is {value!r:.40}: {error}") from None
    except (ValueError, ArithmeticError):
        raise BadRecord(f"{field} is {value!r:.40}, not a date like 2024-03-25 14:05") from None


def shows_day_first(value: str) -> bool | None:
    """What a date such as 25/03/2024 proves about the order of day and month."""
    found = _DAY_AND_MONTH.match(value)
    if not found or max(int(found[1]), int(found[2])) <= 12:
        return None
    return int(found[1]) > 12


def _parse_time(value: object, day_first: bool | None) -> datetime | None:
    if isinstance(value, str) and value[4:5] == "-":
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            pass
    return _spelled(str(value), day_first)


def _spelled(value: str, day_first: bool | None) -> datetime | None:
    value = line(value[:100])
    if is_blank(value):
        return None
    if _DECIMAL.fullmatch(value) and not re.fullmatch(r"20\d{6}", value):
        return _counted(float(value))
    found = _DAY_AND_MONTH.match(value)
    is_ambiguous = found and int(found[1]) != int(found[2]) and shows_day_first(value) is None
    if is_ambiguous and day_first is None:
        raise BadRecord("day and month could be either way round; write dates like 2024-03-25")
    if not found:
        day_first = bool(re.match(r"\d\d?\.", value))
    # Two defaults that differ expose a date that lacks a part.
    first, second = (
        parser.parse(value, default=default, dayfirst=bool(day_first), tzinfos=_zone)
        for default in (_EPOCH, _SPREADSHEET_EPOCH)
    )
    if first != second:
        raise ValueError(value)
    return first


def _zone(name: str | None, offset: int | None) -> int:
    if name and offset is None:
        raise BadRecord(f"the time zone {name} is ambiguous; write an offset like +01:00")
    return offset or 0


def _counted(count: float) -> datetime:
    """Days as spreadsheets count them, or seconds to nanoseconds since 1970."""
    if 36_000 < count < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(count * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**9 <= count / per_second < 10**10:
            return _EPOCH + timedelta(seconds=count / per_second)
    raise ValueError(count)
