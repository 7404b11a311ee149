import json
from datetime import UTC, datetime

import pytest

from tests.dumps.examples import (
    API,
    WEB,
    WHEN,
    comment,
    issue,
    lines,
    numbers,
    only,
    pull,
    read,
    reports,
)
from triage.records import Comment, Event, PullRequest, Thread

AT = datetime(2024, 3, 25, 14, 5, tzinfo=UTC)
A, B, C = issue(1), issue(2), issue(3)


def event(name, **fields):
    return {"event": name, "actor": {"login": "bo"}, "created_at": WHEN} | fields


def test_an_issue_with_its_comment():
    reactions = {"+1": 2, "heart": 1, "confused": 1, "eyes": 9}
    reply = comment(author_association="MEMBER", reactions=reactions)
    item = issue(body="a\r\nb", labels=[{"name": "bug"}, "gpu"], comments=1, comment_data=[reply])
    assert only(item) == Thread(
        "acme/tool", 7, "Crash in café", "a\nb", f"{WEB}/issues/7", "closed",
        author="ana", labels=["bug", "gpu"], created_at=AT, updated_at=AT, comment_count=1,
        comments=[Comment("Upgrade", 4_000_000_001, "", "bo", "MEMBER", False, AT, None, 3, 1)],
        has_all_comments=True,
    )  # fmt: skip


def test_what_a_dump_does_not_say_stays_unknown():
    assert only({"number": 7, "title": "Crash"}, repository="a/b") == Thread("a/b", 7, "Crash")


@pytest.mark.parametrize("fields", [{"comments": 0}, {"comments": 2, "comment_data": [comment()]}])
def test_only_a_full_list_of_comments_claims_to_be_all(fields):
    assert not only(issue(**fields)).has_all_comments


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([A, B, C], indent=2),
        lines(A, B, C),
        json.dumps([A, B]) + json.dumps([C]),
        json.dumps([[A, B], [], [C]]),
        json.dumps({"total_count": 3, "items": [A, B, C]}),
        "".join(json.dumps(item, indent=2) for item in (A, B, C)),
        "// exported\n```json\n" + lines(A, B, C) + "```\n",
    ],
)
def test_every_layout_gives_the_same_records(content):
    assert read(content) == [only(A), only(B), only(C)]


def test_records_that_straddle_the_reading_window():
    items = [issue(number, body="é" * (number * 997)) for number in range(1, 70)]
    assert [len(thread.body) for thread in read(items)] == [n * 997 for n in range(1, 70)]


@pytest.mark.parametrize(
    "layout", [lambda i: lines(*i), json.dumps, lambda i: json.dumps(i, indent=1)]
)
def test_a_damaged_record_spares_its_neighbours(layout):
    records = read(layout([A, issue(2, state="?"), C]).replace('"?"', "oops"))
    assert numbers(records) == [1, 3]
    assert ["not valid JSON" in report for report in reports(records)] == [True]


def test_a_bad_record_is_reported_with_file_position_and_cause():
    records = read(lines(A, issue(2**63), C), "issues.jsonl")
    assert reports(records) == [
        "issues.jsonl, line 2: the issue number is 9223372036854775808, not a whole number below 2^63"
    ]


@pytest.mark.parametrize(("cut", "kept"), [(30, [1, 2]), (1, [1, 2, 3])])
def test_a_cut_off_array_keeps_its_good_records(cut, kept):
    records = read(json.dumps([A, B, C])[:-cut])
    assert numbers(records) == kept
    assert "cut off" in reports(records)[0]


def test_number_zero_is_a_number():
    assert only(issue(0)).number == 0


def test_a_missing_repository_is_asked_for():
    assert "--repository" in only({"number": 7, "title": "Crash"}).cause


def test_the_dumps_own_repository_wins():
    assert only(issue(), repository="other/name").repository == "acme/tool"


@pytest.mark.parametrize("name", ["a", "a/..", "a/b/c", "a/<b>"])
def test_a_bad_repository_name_is_refused(name):
    assert "OWNER/NAME" in only({"number": 7, "title": "Crash"}, repository=name).cause


@pytest.mark.parametrize(
    "url", ["https://git.example/api/v3/repos/a/b/issues/7", "https://git.example/a/b/issues/7"]
)
def test_enterprise_links(url):
    assert only({"url": url, "title": "Crash"}).name == "a/b#7"


def test_only_web_links_are_kept():
    assert only(issue(html_url="javascript:alert(1)"), repository="a/b").url == ""


def test_text_is_fit_to_store():
    assert only(issue(body="a\0b\ud800e\u0301")).body == "ab\ufffdé"


@pytest.mark.parametrize("user", [None, {"login": "ghost"}, {"login": "app/"}])
def test_a_deleted_account_is_no_author(user):
    assert only(issue(user=user)).author == ""


def test_a_comment_apart_from_its_issue_is_a_fragment():
    fragment = only(comment())
    assert (fragment.name, fragment.title, fragment.comments[0].body) == (
        "acme/tool#7",
        None,
        "Upgrade",
    )


def test_a_comment_on_a_pull_request_is_left_out():
    assert read(comment(html_url=f"{WEB}/pull/7#issuecomment-1")) == []


@pytest.mark.parametrize(
    "fields", [{"pull_request": None}, {"pull_request": {"url": None}}, {"merged_at": None}]
)
def test_empty_pull_request_fields_mark_nothing(fields):
    assert isinstance(only(issue(**fields)), Thread)


def test_a_merged_pull_request_fixes_what_it_says_it_closes():
    body = "Fixes #1, closes: a/b#2, see #3, prefixes #4 <!-- fixes #5 --> `fixes #6`"
    marker, *fragments = read(pull(body))
    assert marker == PullRequest("acme/tool", 9)
    assert [fragment.name for fragment in fragments] == ["acme/tool#1", "a/b#2"]
    assert fragments[0].events == [Event("fixed", "ana", AT, f"{WEB}/pull/9", AT)]


def test_an_unmerged_pull_request_fixes_nothing():
    assert read(pull("Fixes #1", merged_at=None)) == [PullRequest("acme/tool", 9)]


def test_events_are_reduced_to_five_kinds():
    timeline = [
        event("labeled"),
        event("cross-referenced", source={"issue": issue(8)}),
        event("cross-referenced", source={"issue": pull("Related to #7")}),
        event("cross-referenced", source={"issue": pull("Fixes #7", 10)}),
        event("marked_as_duplicate"),
        event("reopened"),
        event("closed", commit_id="abc"),
    ]
    assert [(e.kind, e.url) for e in only(issue(event_data=timeline)).events] == [
        ("mentioned", f"{WEB}/pull/9"),
        ("fixed", f"{WEB}/pull/10"),
        ("duplicate", ""),
        ("reopened", ""),
        ("closed", f"{WEB}/commit/abc"),
    ]


def test_closed_by_stands_in_for_the_event():
    assert only(issue(closed_by={"login": "bo"}, closed_at=WHEN)).events == [
        Event("closed", "bo", AT)
    ]


def test_a_comment_in_both_list_and_timeline_counts_once():
    item = issue(comment_data=[comment()], timeline_data=[comment(event="commented")])
    assert len(only(item).comments) == 1


def test_a_timeline_file_takes_its_number_from_its_name():
    timeline = [
        event("cross-referenced", source={"issue": pull("")}),
        event("closed", url=f"{API}/issues/events/5"),
    ]
    fragment = only(timeline, "backup/timeline/7.json")
    assert (fragment.name, len(fragment.events)) == ("acme/tool#7", 2)


def test_a_timeline_file_takes_its_number_from_its_comments():
    assert numbers(read([event("closed"), comment(event="commented")], "2.json")) == [7, 7]


def test_a_timeline_of_no_known_issue_is_reported():
    assert "NUMBER.json" in only([event("closed")], "page-2.json", "a/b").cause


def test_milestones_are_not_issues():
    assert (
        "unknown format"
        in only([{"number": 1, "title": "v2", "open_issues": 3}], repository="a/b").cause
    )


def test_a_saved_api_error_is_quoted():
    assert "Bad credentials" in only({"message": "Bad credentials", "documentation_url": ""}).cause
