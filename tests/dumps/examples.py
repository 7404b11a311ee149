"""Small dumps, and the means to read them."""

import csv
import io
import json
import sqlite3
import tarfile
import zipfile

from triage.dumps import read_dump
from triage.records import Skipped, Thread

WEB = "https://github.com/acme/tool"
API = "https://api.github.com/repos/acme/tool"
WHEN = "2024-03-25T14:05:00Z"
TRACEBACK = (
    'Traceback (most recent call last):\n  File "run.py", line 3, in <module>\nValueError: bad size'
)
TEXT_THREAD = (
    f"Crash in café\n\n[ana]\n\nIt’s broken:\n\n{TRACEBACK}\n\n[bo]\n\nUpgrade — please.\n"
)


def issue(number=7, **fields):
    return {
        "number": number,
        "title": "Crash in café",
        "body": "It’s broken;\nsee “this”, please",
        "html_url": f"{WEB}/issues/{number}",
        "state": "closed",
        "user": {"login": "ana"},
        "created_at": WHEN,
        "updated_at": WHEN,
    } | fields


def comment(number=7, id=4_000_000_001, **fields):
    return {
        "id": id,
        "body": "Upgrade",
        "user": {"login": "bo"},
        "issue_url": f"{API}/issues/{number}",
        "created_at": WHEN,
    } | fields


def pull(body, number=9, merged_at=WHEN):
    return issue(
        number, body=body, html_url=f"{WEB}/pull/{number}", pull_request={"merged_at": merged_at}
    )


def lines(*items):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


def table(*rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.executescript(f"""
        PRAGMA page_size = 512;
        CREATE TABLE users (id INTEGER PRIMARY KEY, login, type);
        CREATE TABLE repos (id INTEGER PRIMARY KEY, full_name, html_url, private);
        CREATE TABLE labels (id INTEGER PRIMARY KEY, name);
        CREATE TABLE issues_labels (labels_id, issues_id);
        CREATE TABLE issues (id INTEGER PRIMARY KEY, number, title, body, user, repo, type, state);
        CREATE TABLE issue_comments (id INTEGER PRIMARY KEY, issue, issue_url, user, body, reactions);
        INSERT INTO users VALUES (1, 'ana', 'User'), (2, 'bo', 'User');
        INSERT INTO repos VALUES (5, 'acme/tool', '{WEB}', 1);
        INSERT INTO labels VALUES (3, 'bug');
        INSERT INTO issues_labels VALUES (3, 70);
        INSERT INTO issues VALUES (70, 7, 'Crash', 'Broken', 1, 5, 'issue', 'open'),
            (80, 8, 'Tidy', '', 1, 5, 'pull', 'open');
        INSERT INTO issue_comments VALUES (11, 70, NULL, 2, 'Upgrade', '{{"+1": 2}}'),
            (12, NULL, '{API}/issues/7', 1, 'Thanks', NULL);
    """)
    return connection.serialize()


class Pipe(io.RawIOBase):
    """Cannot seek, and hands out a little at a time, like standard input."""

    def __init__(self, content):
        self._content = io.BytesIO(content)

    def readinto(self, buffer):
        return self._content.readinto(memoryview(buffer)[:4000])


def read(content, name="dump", repository=None):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    data = content.encode() if isinstance(content, str) else content
    return list(read_dump(io.BytesIO(data), name, repository))


def only(content, name="dump", repository=None):
    [record] = read(content, name, repository)
    return record


def numbers(records):
    return [record.number for record in records if isinstance(record, Thread)]


def reports(records):
    return [str(record) for record in records if isinstance(record, Skipped)]
