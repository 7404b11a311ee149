"""The file being read, and the repository and number that each of its records belongs to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from triage.dumps.values import BadRecord, Json, integer, is_true, mapping, storable, web_url, word
from triage.records import REPOSITORY, Record, Skipped, is_repository_name

_LINK = re.compile(
    rf"https?://[^/]+/(?:(?:api/v3/)?repos/(?=[^/]+/(?!issues/\d))|(?!repositories/\d+/))"
    rf"({REPOSITORY})(?:/(?:issues|pulls?|discussions)/([0-9]+))?(?:[/#?]|$)"
)
_PULL_URL = re.compile(r"/pulls?/\d+/?(?:#[\w-]*)?$")
_LINK_FIELDS = ("html_url", "issue_url", "url", "repository_url")
_NUMBER_IN_PATH = re.compile(
    r"(?:^|[/\\])(?:(?:issue|timeline)[-_ ]?)?([1-9][0-9]{0,8})"
    r"(?:[-_./\\](?:timeline|events|comments))?(?:\.[a-z]+)*$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    repository: str | None = None
    """For records that name none."""

    @property
    def number(self) -> int | None:
        """The issue that a file such as timeline/1307.json is named after."""
        found = _NUMBER_IN_PATH.search(self.name)
        return int(found[1]) if found else None

    def skipped(self, position: str, cause: str) -> Skipped:
        return Skipped(storable(self.name), position, storable(cause))

    def attempt(self, position: str, records: Iterable[Record]) -> Iterator[Record]:
        """Runs a reader's generator, and reports a bad record instead of raising."""
        try:
            yield from records
        except BadRecord as error:
            yield self.skipped(position, str(error))
        except RecursionError:
            yield self.skipped(position, "the record is nested too deeply")


def sparing_the_rest(items: Iterable[Iterable[Record]]) -> Iterator[Record]:
    """The records of many items within one object. Bad items are reported once all are read."""
    faults = []
    for index, records in enumerate(items, 1):
        try:
            yield from records
        except BadRecord as error:
            faults.append(f"item {index}: {error}")
    if faults:
        raise BadRecord(faults[0] + (f" (and {len(faults) - 1} more items)" if faults[1:] else ""))


def linked(item: Json) -> tuple[str | None, str | None]:
    """The repository and the number that a record's own links show."""
    repository = None
    for field in _LINK_FIELDS:
        if field in item and (found := _LINK.match(web_url(item[field]))):
            if found[2]:
                return found[1], found[2]
            repository = repository or found[1]
    return repository, None


def is_pull_request(item: Json) -> bool:
    marker = item.get("pull_request")
    # Old dumps, and tables with a fixed schema, give every issue this object filled with nulls.
    is_marked = any(marker.values()) if isinstance(marker, dict) else is_true(marker)
    link = web_url(item.get("html_url") or item.get("url"))
    has_own_fields = (
        item.get("merged_at") or item.get("head") or item.get("is_pull_request") is True
    )
    return is_marked or bool(has_own_fields or _PULL_URL.search(link))


def page_url(item: Json) -> str:
    """The link that a person can open."""
    url = web_url(item.get("html_url"))
    if not url and not re.match(r"https?://(?:api\.|[^/]+/api/v3/)", web_url(item.get("url"))):
        return web_url(item.get("url"))
    return url


def locate(item: Json, repository: str | None) -> tuple[str, int]:
    in_link, number_in_link = linked(item)
    number = integer(item.get("number"), "the issue number")
    if number is None:
        number = integer(number_in_link, "the issue number")
    if number is None:
        raise BadRecord("the issue number is missing")
    return checked_repository(in_link or named_repository(item) or repository), number


def named_repository(item: Json) -> str | None:
    value = item.get("repository") or item.get("repo")
    about = mapping(value)
    name = word(about.get("full_name") or about.get("nameWithOwner") or about.get("name") or value)
    return linked({"url": name})[0] or (name if "/" in name else linked(about)[0])


def checked_repository(name: str | None) -> str:
    if not name:
        raise BadRecord("the dump does not name its repository; give it as --repository OWNER/NAME")
    if not is_repository_name(name):
        raise BadRecord(f"the repository is {name!r:.60}, not OWNER/NAME")
    return name
