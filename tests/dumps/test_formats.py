import io
from datetime import UTC, datetime

import pytest

from tests.dumps.examples import (
    WEB,
    WHEN,
    comment,
    database,
    issue,
    lines,
    numbers,
    only,
    pull,
    read,
    reports,
)
from triage.dumps import FORMATS, write_export
from triage.records import Comment, Entry, Event, PullRequest, Thread

AT = datetime(2024, 3, 25, 14, 5, tzinfo=UTC)
NODE = {"number": 7, "title": "Crash", "body": "Broken", "author": {"login": "ana"}}
REPLY = {
    "id": "IC_kwDO",
    "author": {"login": "bo"},
    "authorAssociation": "OWNER",
    "body": "Upgrade",
    "isMinimized": True,
    "url": f"{WEB}/issues/7#issuecomment-55",
    "reactionGroups": [{"content": "THUMBS_UP", "users": {"totalCount": 4}}],
}
GH2MD = f"""Export of Github issues for [acme/tool]({WEB}).

# [\\#7 Issue]({WEB}/issues/7) `closed`: Crash
**Labels**: `bug`, `help wanted`

#### <img src="x" width="50">[Ana A.](https://github.com/ana) opened issue at [2024-03-25 14:05]({WEB}/issues/7):

# Heading
{"-" * 79}
Broken

#### <img src="x" width="50">[Bo](https://github.com/bo) commented at [2024-03-26 09:00]({WEB}/issues/7#issuecomment-55):

Upgrade

{"-" * 79}

# [\\#9 PR]({WEB}/pull/9) `merged`: Repair

#### <img src="x" width="50">[Bo](https://github.com/bo) opened issue at [2024-03-26 09:00]({WEB}/pull/9):

Fixes #7

{"-" * 79}
"""
VIEW = "title:\tCrash\nstate:\tCLOSED\nauthor:\tana\nlabels:\tbug, gpu\ncomments:\t2\nassignees:\t\nnumber:\t7\n--\nBroken\n"
VIEW_COMMENTS = (
    "author:\tbo\nassociation:\tmember\nedited:\tfalse\nstatus:\tnone\n--\nUse\n--\nforce\n--\n"
    "author:\tcy\nassociation:\tnone\nedited:\tfalse\nstatus:\tspam\n--\nBuy\n--\n"
)
MIGRATION = [
    {"type": "issue", "url": f"{WEB}/issues/7", "title": "Crash", "user": "https://github.com/ana", "labels": [f"{WEB}/labels/help%20wanted"], "closed_at": WHEN},
    {"type": "issue_comment", "url": f"{WEB}/issues/7#issuecomment-55", "issue": f"{WEB}/issues/7", "body": "Upgrade", "reactions": [{"content": "+1"}]},
    {"type": "issue_event", "url": f"{WEB}/issues/7#event-1", "event": "closed", "actor": "https://github.com/bo"},
    {"type": "user", "url": "https://github.com/ana"},
    {"type": "repository", "url": WEB, "private": True},
]  # fmt: skip


def reply(**repository):
    return {"data": {"repository": {"nameWithOwner": "acme/tool", **repository}}}


def exported(*records):
    stream = io.BytesIO()
    write_export(records, stream)
    return stream.getvalue()


def test_gh_issue_list():
    thread = only(
        [
            NODE
            | {
                "url": f"{WEB}/issues/7",
                "state": "CLOSED",
                "stateReason": "NOT_PLANNED",
                "comments": [REPLY],
            }
        ]
    )
    assert (thread.name, thread.state, thread.state_reason) == (
        "acme/tool#7",
        "closed",
        "not_planned",
    )
    assert thread.comments == [
        Comment("Upgrade", 55, REPLY["url"], "bo", "OWNER", upvotes=4, downvotes=0, is_hidden=True)
    ]


def test_gh_stops_at_100_comments_so_they_are_not_all():
    replies = [REPLY | {"url": f"{WEB}/issues/7#issuecomment-{n + 1}"} for n in range(100)]
    thread = only([NODE | {"updatedAt": WHEN, "comments": replies}], repository="a/b")
    assert (len(thread.comments), thread.comment_count, thread.has_all_comments) == (
        100,
        None,
        False,
    )


def test_gh_comments_alone_find_their_issue_by_their_links():
    assert only({"comments": [REPLY]}).name == "acme/tool#7"


def test_gh_issue_view():
    thread = only(VIEW + VIEW_COMMENTS, repository="a/b")
    assert (thread.name, thread.body, thread.labels) == ("a/b#7", "Broken", ["bug", "gpu"])
    assert [(c.body, c.association, c.is_hidden) for c in thread.comments] == [
        ("Use\n--\nforce", "MEMBER", False),
        ("Buy", "NONE", True),
    ]


def test_gh_issue_view_comments_take_the_number_from_the_file_name():
    assert only(VIEW_COMMENTS, "7-comments.txt", "a/b").name == "a/b#7"
    assert "NUMBER-comments.txt" in only(VIEW_COMMENTS, "comments.txt", "a/b").cause


def test_graphql_pages():
    first = reply(
        isPrivate=True, issues={"nodes": [NODE | {"comments": {"totalCount": 3, "nodes": [REPLY]}}]}
    )
    second = reply(issues={"edges": [{"node": NODE | {"number": 8}}]})
    threads = read(lines(first, second))
    assert [(t.name, t.is_private, t.comment_count) for t in threads] == [
        ("acme/tool#7", True, 3),
        ("acme/tool#8", None, None),
    ]


def test_a_bad_graphql_node_spares_the_others():
    records = read(reply(issues={"nodes": [NODE | {"createdAt": "soon"}, NODE | {"number": 8}]}))
    assert numbers(records) == [8]
    assert "item 1: created_at is 'soon'" in reports(records)[0]


def test_graphql_errors_are_quoted():
    assert "rate limit" in only({"errors": [{"message": "API rate limit exceeded"}]}).cause


@pytest.mark.parametrize("answer", [{"id": "DC_2"}, {"body": "Upgrade"}])
def test_a_discussion_keeps_its_replies_and_marked_answer(answer):
    top = {
        "id": "DC_1",
        "body": "Which version?",
        "replies": {"nodes": [{"id": "DC_2", "body": "Upgrade"}]},
    }
    thread = only(reply(discussion=NODE | {"answer": answer, "comments": {"nodes": [top]}}))
    assert [(c.body, c.is_marked_answer) for c in thread.comments] == [
        ("Which version?", False),
        ("Upgrade", True),
    ]


def test_github_metadata_backup():
    item = {"type": "issue", "issue": issue(), "events": [comment(event="commented")]}
    thread, marker = read(lines(item, {"type": "pull", "pull": issue(9), "events": []}))
    assert (thread.comments[0].body, marker) == ("Upgrade", PullRequest("acme/tool", 9))


def test_github_to_sqlite():
    thread, marker, *fragments = read(database())
    assert (thread.url, thread.author, thread.labels, thread.is_private) == (
        f"{WEB}/issues/7",
        "ana",
        ["bug"],
        True,
    )
    assert marker == PullRequest("acme/tool", 8)
    assert [(f.name, f.comments[0].author, f.comments[0].upvotes) for f in fragments] == [
        ("acme/tool#7", "bo", 2),
        ("acme/tool#7", "ana", None),
    ]


def test_migration_archive():
    thread, commented, closed, repository = read(MIGRATION)
    assert (thread.name, thread.state, thread.author, thread.labels) == (
        "acme/tool#7",
        "closed",
        "ana",
        ["help wanted"],
    )
    assert (commented.number, commented.comments[0].github_id, commented.comments[0].upvotes) == (
        7,
        55,
        1,
    )
    assert closed.events == [Event("closed", "bo")]
    assert repository == Thread("acme/tool", 0, is_private=True)


def test_gh_archive():
    def event(kind, **payload):
        return {
            "type": kind,
            "repo": {"name": "acme/tool"},
            "actor": {"login": "bo"},
            "payload": payload,
        }

    commented, closed, _, fixed = read(
        lines(
            event("WatchEvent", action="started"),
            event(
                "IssueCommentEvent", action="created", issue=issue(comments=0), comment=comment()
            ),
            event("IssuesEvent", action="closed", issue=issue()),
            event("PullRequestEvent", action="closed", pull_request=pull("Fixes #7")),
        )
    )
    assert (len(commented.comments), commented.has_all_comments) == (1, False)
    assert [e.kind for e in closed.events + fixed.events] == ["closed", "fixed"]


def test_hugging_face_comments_are_strings_and_times_are_milliseconds():
    thread = only(
        issue(comments=["Upgrade", "Thanks"], pull_request=None, created_at=1711375500000)
    )
    assert (thread.created_at, thread.comments) == (AT, [Comment("Upgrade"), Comment("Thanks")])


def test_the_stack():
    events = [
        {"action": "opened", "author": "ana", "title": "Crash", "text": "Broken", "datetime": WHEN},
        {"action": "created", "author": "bo", "text": "Upgrade"},
        {"action": "closed", "author": "bo"},
    ]
    thread = only({"repo": "acme/tool", "issue_number": 7, "events": events})
    assert (thread.name, thread.title, thread.body, thread.state) == (
        "acme/tool#7",
        "Crash",
        "Broken",
        "closed",
    )
    assert thread.comments == [Comment("Upgrade", author="bo")]


def test_gh2md():
    thread, marker, fixed = read(GH2MD)
    assert (thread.author, thread.created_at, thread.labels) == ("ana", AT, ["bug", "help wanted"])
    assert thread.body == f"# Heading\n{'-' * 79}\nBroken"
    assert [(c.github_id, c.author, c.body) for c in thread.comments] == [(55, "bo", "Upgrade")]
    assert (marker.number, fixed.number, fixed.events[0].kind) == (9, 7, "fixed")


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n" + bytes(range(256)), '{"a": 1}', "a,b\n1,2", "<?xml ?>\nKeyError: 'a'"],
)
def test_an_unknown_format_lists_the_known_ones(content):
    assert ", ".join(FORMATS) in only(content).cause


def test_an_export_reads_back_identical():
    thread = only(issue(comment_data=[comment()], closed_by={"login": "bo"}, labels=["é"]))
    thread.comments[0].ruling = "pinned"
    records = [
        thread,
        Thread("local/threads", 2**48, "Log", "a\r\nb"),
        Entry("vote", {"up": [1, None]}),
    ]
    assert read(exported(*records)) == records


def test_a_newer_export_is_refused():
    content = exported(Thread("a/b", 1, "Crash")).replace(b":1}", b":2}", 1)
    assert "upgrade tracekb" in only(content).cause


def test_an_export_cut_between_lines_says_so():
    content = exported(Thread("a/b", 1, "Crash"), Thread("a/b", 2, "Hang"))
    records = read(b"".join(content.splitlines(keepends=True)[:2]))
    assert numbers(records) == [1]
    assert "cut off" in reports(records)[0]


def test_an_edited_export_is_checked():
    assert "http(s)" in only(exported(Thread("a/b", 1, "Crash", url="javascript:x"))).cause
