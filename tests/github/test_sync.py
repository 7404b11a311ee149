import pytest

from tests.github.conftest import TOKEN, Mirror
from tests.github.server import FakeGitHub, graphql_error, refusal
from triage.github import SyncError


def fill(tool, issues, comments=1):
    for index in range(issues):
        tool.add_issue(f"Crash {index}", comments=[f"Reply {n}" for n in range(comments)])


def test_reads_an_issue_with_its_comments(mirror, tool):
    tool.add_issue("Crash", "It fails", ["Upgrade"], labels=["bug"], closed=True)
    mirror.run()
    thread = mirror.threads[1]
    assert (thread.name, thread.title, thread.body) == ("acme/tool#1", "Crash", "It fails")
    assert (thread.state, thread.state_reason, thread.labels) == ("closed", "completed", ["bug"])
    assert mirror.comments[1] == {tool.issues[1].comments[0].id: "Upgrade"}
    assert {(event.kind, event.actor) for event in mirror.events[1]} == {("closed", "maintainer")}


def test_a_merged_pull_request_is_a_fix_and_no_thread(mirror, tool):
    pull = tool.merge_fix(tool.add_issue("Crash"))
    tool.add_comment(pull, "Looks good")
    mirror.run()
    fixes = [event.url for event in mirror.events[1] if event.kind == "fixed"]
    assert fixes == ["https://github.example/acme/tool/pull/2"]
    assert list(mirror.comments) == [1]


def test_a_duplicate_names_its_original(with_token, tool):
    tool.close_as_duplicate(original=tool.add_issue("First"), number=tool.add_issue("Again"))
    with_token.run()
    originals = [event.url for event in with_token.events[2] if event.kind == "duplicate"]
    assert originals == ["https://github.example/acme/tool/issues/1"]


def test_passes_the_paging_ceilings(mirror, github, tool):
    github.ceiling = 200
    fill(tool, 350, comments=2)
    mirror.run()
    assert len(mirror.threads) == 350
    assert sum(map(len, mirror.comments.values())) == 700


def test_reads_more_than_a_page_of_changes_from_one_second(mirror, tool):
    tool.tick = 0
    fill(tool, 250)
    mirror.run()
    assert len(mirror.threads) == sum(map(len, mirror.comments.values())) == 250


def test_reads_all_of_a_long_thread(mirror, tool):
    fill(tool, 1, comments=260)
    mirror.run()
    assert mirror.bodies(1) == [f"Reply {n}" for n in range(260)]


def test_an_update_during_the_run_hides_no_other_issue(mirror, github, tool):
    fill(tool, 220, comments=0)
    github.intercept = lambda path: tool.edit(len(github.requests), body="Edited")
    mirror.run()
    assert len(mirror.threads) == 220


def test_a_token_tells_how_many_issues_to_expect(with_token, tool):
    fill(tool, 60)
    with_token.run()
    assert with_token.pages[0].total == 60


def test_a_run_without_changes_costs_a_few_requests(mirror, github, tool):
    fill(tool, 400)
    mirror.run()
    github.requests.clear()
    mirror.run()
    assert len(github.requests) <= 4
    assert sum(len(page.records) for page in mirror.pages) <= 1


def test_follows_edits(mirror, tool):
    fill(tool, 3)
    mirror.run()
    tool.edit(1, title="Better title")
    tool.edit_comment(tool.issues[2].comments[0], "Corrected")
    mirror.run()
    assert (mirror.threads[1].title, mirror.bodies(2)) == ("Better title", ["Corrected"])


@pytest.mark.parametrize("comments", [1, 2])
def test_follows_a_deleted_comment(mirror, tool, comments):
    fill(tool, 2, comments)
    mirror.run()
    tool.delete_comment(1, tool.issues[1].comments[-1])
    mirror.run()
    assert len(mirror.bodies(1)) == comments - 1


def test_removes_deleted_and_transferred_issues(mirror, tool):
    fill(tool, 3)
    mirror.run()
    tool.delete(1)
    tool.transfer(2)
    fill(tool, 2)
    mirror.run()
    assert sorted(mirror.threads) == [3, 4, 5]


def test_the_first_run_removes_what_an_old_dump_brought(mirror, tool):
    fill(tool, 2)
    tool.delete(1)
    mirror.threads[1] = None
    mirror.run()
    assert list(mirror.threads) == [2]


def test_keeps_an_issue_that_is_merely_not_found(mirror, tool):
    fill(tool, 2)
    mirror.run()
    tool.delete(1, status=404)
    mirror.run()
    assert sorted(mirror.threads) == [1, 2]


def test_a_version_retired_during_the_run_removes_nothing(mirror, github, tool):
    fill(tool, 2)
    mirror.run()
    tool.delete(1, status=404)

    def retire(path):
        if any(sent.endswith("/issues/1") for sent, _ in github.requests):
            return refusal(410, "This API version is no longer supported")
        return None

    github.intercept = retire
    with pytest.raises(SyncError, match="retired"):
        mirror.run()
    assert sorted(mirror.threads) == [1, 2]


def test_lost_access_removes_nothing(mirror, github, tool):
    fill(tool, 2)
    mirror.run()
    github.repositories.clear()
    with pytest.raises(SyncError, match="TRACEKB_GITHUB_TOKEN"):
        mirror.run()
    assert len(mirror.threads) == 2


def test_follows_a_rename(mirror, tool):
    fill(tool, 1)
    mirror.run()
    tool.rename("acme/Gadget")
    fill(tool, 1)
    mirror.run()
    assert (mirror.name, mirror.threads[2].name) == ("acme/Gadget", "acme/Gadget#2")
    assert 1 in mirror.threads


def test_refuses_another_repository_under_the_old_name(mirror, github, tool):
    mirror.run()
    tool.rename("acme/gadget")
    github.add_repository("acme/tool")
    with pytest.raises(SyncError, match="another repository"):
        mirror.run()


def test_says_when_issues_are_turned_off(mirror, tool):
    tool.has_issues = False
    with pytest.raises(SyncError, match="turned off"):
        mirror.run()


def test_marks_a_private_repository(with_token, tool):
    tool.is_private = True
    fill(tool, 1)
    with_token.run()
    assert all(page.is_private for page in with_token.pages)
    assert with_token.threads[1].is_private


def test_resumes_after_each_rate_limit(mirror, tool):
    fill(tool, 320, comments=2)
    assert mirror.run_with_quota(3) > 2
    assert len(mirror.threads) == 320
    assert sum(map(len, mirror.comments.values())) == 640


def test_resumes_within_a_bulk_edit(mirror, tool):
    fill(tool, 20)
    mirror.run()
    tool.tick = 0
    tool.issues[20].updated_at = "2023-01-01T00:00:00Z"
    for number in range(1, 20):
        tool.edit(number, labels=["stale"])
    mirror.run_with_quota(6)
    assert all(mirror.threads[number].labels == ["stale"] for number in range(1, 20))


def test_a_new_token_reads_everything_again(github, tool):
    tool.close_as_duplicate(original=tool.add_issue("First"), number=tool.add_issue("Again"))
    fill(tool, 1)
    mirror = Mirror(github, "")
    mirror.run()
    mirror.token = TOKEN
    mirror.run()
    assert "duplicate" in {event.kind for event in mirror.events[2]}


def test_shrinks_a_query_that_is_too_heavy(with_token, github, tool):
    github.heaviest_query = 10
    fill(tool, 40)
    with_token.run()
    assert (len(with_token.threads), with_token.sleeps) == (40, [])


def test_does_not_save_a_partial_reply(with_token, github, tool):
    fill(tool, 3)
    partial = {"repository": {"issues": {"nodes": [None]}}}
    github.fail_next(
        None, None, graphql_error("Too heavy", partial, type="RESOURCE_LIMITS_EXCEEDED")
    )
    with_token.run()
    assert len(with_token.threads) == 3


def test_reads_an_older_enterprise_server():
    with FakeGitHub(TOKEN, enterprise=True) as github:
        github.missing_fields = ["duplicateOf", "closedByPullRequestsReferences"]
        tool = github.add_repository("acme/tool")
        tool.merge_fix(tool.add_issue("Crash"))
        mirror = Mirror(github, TOKEN)
        mirror.run()
    assert {event.kind for event in mirror.events[1]} == {"closed", "fixed"}
