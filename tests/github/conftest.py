import json

import pytest

from tests.github.server import FakeGitHub
from triage.github import GitHub, RateLimited
from triage.records import Removal, Thread

TOKEN = "s3cret-t0ken"


class Mirror:
    """The least that a caller does: it saves each page's records, then its cursor."""

    def __init__(self, github, token):
        self.github, self.token = github, token
        self.name, self.cursor = "acme/tool", {}
        self.threads, self.comments, self.events = {}, {}, {}
        self.sleeps, self.pages = [], []

    def run(self):
        client = GitHub(self.github.url, self.token, sleep=self.sleeps.append)
        self.pages = []
        for page in client.pages(self.name, self.cursor, lambda: list(self.threads)):
            for record in page.records:
                self._save(record)
            self.name, self.cursor = page.repository, json.loads(json.dumps(page.cursor))
            self.pages.append(page)

    def run_with_quota(self, quota):
        """Returns how many hours it took."""
        for hour in range(1, 50):
            self.github.quota = quota
            try:
                self.run()
            except RateLimited:
                continue
            return hour
        raise AssertionError("the sync makes no progress")

    def bodies(self, number):
        return list(self.comments[number].values())

    def _save(self, record):
        if isinstance(record, Removal):
            del self.threads[record.number]
        elif isinstance(record, Thread):
            if record.title is not None:
                self.threads[record.number] = record
            if record.has_all_comments:
                self.comments[record.number] = {}
            held = self.comments.setdefault(record.number, {})
            held.update({comment.github_id: comment.body for comment in record.comments})
            self.events.setdefault(record.number, set()).update(record.events)


@pytest.fixture
def github():
    with FakeGitHub(TOKEN) as server:
        yield server


@pytest.fixture
def tool(github):
    return github.add_repository("acme/tool")


@pytest.fixture(params=[TOKEN, ""], ids=["token", "anonymous"])
def mirror(request, github, tool):
    return Mirror(github, request.param)


@pytest.fixture
def with_token(github, tool):
    return Mirror(github, TOKEN)
