"""Whatever happens to a file, reading it ends, raises nothing, and yields what can be stored."""

import json
import random

import pytest

from tests.dumps import test_formats as formats
from tests.dumps.examples import TEXT_THREAD, comment, database, issue, lines, pull, read, table
from tests.dumps.test_files import PACKED
from triage.records import Thread

ROUNDS = 60
EVENT = {
    "event": "cross-referenced",
    "actor": {"login": "bo"},
    "source": {"issue": pull("Fixes #7")},
}
OBJECTS = [
    issue(labels=[{"name": "bug"}], comment_data=[comment(reactions={"+1": 1})], event_data=[EVENT]),
    comment(event="commented"),
    EVENT,
    {"items": [pull("Fixes #7")]},
    {"type": "IssuesEvent", "repo": {"name": "a/b"}, "payload": {"action": "closed", "issue": issue()}},
    {"type": "issue", "issue": issue(), "events": [EVENT]},
    {"repo": "a/b", "issue_number": 7, "events": [{"action": "opened", "text": "Title: a\nb"}, {"action": "closed"}]},
    formats.reply(issue=formats.NODE | {"answer": {"id": 1}, "comments": {"totalCount": 1, "nodes": [formats.REPLY]}, "timelineItems": {"nodes": [{"__typename": "ClosedEvent", "closer": {"mergedAt": None}}]}}),
    *formats.MIGRATION,
]  # fmt: skip
FILES = {
    "lines": lines(*OBJECTS).encode(),
    "array": json.dumps(OBJECTS, indent=1).encode("utf-16"),
    "csv": table(["number", "title", "labels", "created_at", "comment.body"], [7, "a", "[{'name': 'b'}]", "3/25/24 2:05 PM +01:00", "c\nd"]).encode(),
    "text": TEXT_THREAD.encode(),
    "gh2md": formats.GH2MD.encode(),
    "view": (formats.VIEW + formats.VIEW_COMMENTS).encode(),
    "sqlite": database(),
    "export": formats.exported(*read(OBJECTS[0])),
    **PACKED,
}  # fmt: skip
ODD_VALUES = [
    None,
    True,
    -1,
    2**70,
    1.5,
    float("nan"),
    "",
    "\0\ud800",
    "9" * 5000,
    [],
    [[1]],
    {},
    {"a": {}},
]


def damaged(content, chance):
    data = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        patch = chance.choice(
            [b"", chance.randbytes(2), chance.choice(b'"{}[],\n\r\0\\9').to_bytes()]
        )
        data[at : at + chance.choice([len(patch), len(patch), 0, 9, len(data)])] = patch
    return bytes(data)


def retyped(value, chance):
    if chance.random() < 0.06:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: retyped(item, chance) for key, item in value.items()}
    return [retyped(item, chance) for item in value] if isinstance(value, list) else value


def check(content):
    threads = [record for record in read(content, "7.json", "a/b") if isinstance(record, Thread)]
    assert read(formats.exported(*threads)) == threads  # an export refuses what cannot be stored


@pytest.mark.parametrize("kind", FILES)
def test_damaged_bytes(kind):
    chance = random.Random(kind)
    for _ in range(ROUNDS):
        check(damaged(FILES[kind], chance))


def test_values_of_the_wrong_type():
    chance = random.Random(1)
    for _ in range(ROUNDS * 3):
        check([retyped(item, chance) for item in OBJECTS])


@pytest.mark.parametrize(
    "content",
    ['{"a":' * 100_000, "{}\n{\n" * 2000, "[" * 1_000_000, '{"a":' + "9" * 10_000 + "}"],
    ids=range(4),
)
def test_degenerate_files_are_reported(content):
    assert read(content)[0].cause
