import logging
import traceback
from datetime import UTC, datetime

import pytest

from tests.github.conftest import TOKEN, Mirror
from tests.github.server import FakeGitHub, Reply, refusal
from triage.github import GitHub, RateLimited, SyncError


def seconds_to_wait(mirror):
    with pytest.raises(RateLimited) as caught:
        mirror.run()
    return (caught.value.until - datetime.now(UTC)).total_seconds()


@pytest.mark.parametrize("quota", [0, 2])
def test_the_primary_limit_lasts_until_its_reset(mirror, github, quota):
    github.quota = quota
    assert seconds_to_wait(mirror) == pytest.approx(1800, abs=20)
    assert mirror.sleeps == []


@pytest.mark.parametrize("status", [403, 429])
def test_obeys_retry_after(mirror, github, status):
    github.fail_next(refusal(status, "Slow down", retry_after=300))
    assert seconds_to_wait(mirror) == pytest.approx(300, abs=20)


def test_sleeps_through_a_short_limit(mirror, github):
    github.fail_next(refusal(429, "Slow down", retry_after=3))
    mirror.run()
    assert mirror.sleeps == [pytest.approx(3, abs=1)]


def test_a_secondary_limit_without_a_time_backs_off_further_each_time(mirror, github):
    limit = refusal(403, "You have exceeded a secondary rate limit")
    github.intercept = lambda path: limit if path != "/repos/acme/tool" else None
    waits = [seconds_to_wait(mirror) for _ in range(3)]
    assert waits == pytest.approx([60, 120, 240], abs=20)


def test_another_403_is_an_error(mirror, github):
    github.fail_next(refusal(403, "Resource protected by organization SAML enforcement"))
    with pytest.raises(SyncError, match="SAML"):
        mirror.run()


def test_retries_server_errors(mirror, github, tool):
    tool.add_issue("Crash")
    github.fail_next(refusal(500, "Oops"), Reply(503, b"<html>"))
    mirror.run()
    assert (list(mirror.threads), mirror.sleeps) == ([1], [1, 2])


def test_gives_up_on_a_server_that_stays_down(mirror, github):
    github.intercept = lambda path: refusal(502, "Bad gateway")
    with pytest.raises(SyncError, match="502"):
        mirror.run()


def test_retries_a_connection_that_drops(mirror, github, tool):
    tool.add_issue("Crash")
    github.fail_next(Reply(200, b"{", {"content-length": 99, "connection": "close"}))
    mirror.run()
    assert (list(mirror.threads), mirror.sleeps) == ([1], [1])


def test_a_web_page_in_place_of_the_api_names_the_setting(mirror, github):
    github.fail_next(Reply(200, b"<html>"))
    with pytest.raises(SyncError, match="TRACEKB_GITHUB_URL"):
        mirror.run()


def test_a_wrong_token_names_the_setting(github):
    with pytest.raises(SyncError, match="TRACEKB_GITHUB_TOKEN"):
        Mirror(github, "expired").run()


@pytest.mark.parametrize("through", ["redirect", "link"])
def test_never_follows_to_another_host(with_token, github, through):
    with FakeGitHub(TOKEN) as other:
        moved = refusal(301, "Moved", location=f"{other.url}/repos/acme/tool")
        linked = Reply(200, [], {"link": f'<{other.url}/next>; rel="next"'})
        reply = moved if through == "redirect" else linked
        github.intercept = lambda path: reply if "direction=asc" in path else None
        with pytest.raises(SyncError, match="another host"):
            with_token.run()
        assert other.requests == []


@pytest.mark.parametrize("token", [TOKEN, f"{TOKEN}\nX", f"{TOKEN}é"])
def test_the_token_reaches_no_message_or_log(github, caplog, token):
    caplog.set_level(logging.DEBUG)
    github.fail_next(refusal(400, f"Bad header: Bearer {TOKEN}"))
    client = GitHub(github.url, token)
    with pytest.raises(SyncError) as caught:
        list(client.pages("acme/tool", {}, list))
    shown = [*traceback.format_exception(caught.value), repr(vars(client)), caplog.text]
    assert TOKEN not in "".join(shown)


@pytest.mark.parametrize("name", ["tool", "acme/..", "acme/tool/../x", "acme/tool?x=1"])
def test_a_bad_name_is_refused_before_any_request(github, name):
    with pytest.raises(SyncError, match="OWNER/NAME"):
        list(GitHub(github.url).pages(name, {}, list))
    assert github.requests == []
