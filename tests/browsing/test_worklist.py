import csv
import io

import pytest

from tests.browsing.cases import KEY, MISSING, MISSING_TOO, group_of, threads
from tests.threads import solved, thread
from triage.pipeline.curation import Curator


def listed(client, name):
    return [row.group for row, _ in client.get(f"/worklist/{name}").context["rows"]]


def downloaded(client, name):
    content = client.get(f"/worklist/{name}.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


def fixed(number, **facts):
    comments = solved("Fixed in version 2.1, please upgrade.")
    made = thread(number, MISSING, state="closed", comments=comments, **facts)
    for comment in comments:
        comment.created_at = made.created_at
    return made


def test_frequent_groups_are_listed_until_they_have_an_answer(base, client):
    base.add(*threads(KEY, KEY, MISSING_TOO, MISSING, MISSING, MISSING))
    assert listed(client, "unanswered") == [group_of(4), group_of(1)]
    base.add(thread(7, MISSING, repository="acme/coinage", comments=solved()))
    assert listed(client, "unanswered?repository=acme/ledgerly") == [group_of(1)]
    Curator("keeper").answer(group_of(1), "Set a currency.")
    assert listed(client, "unanswered") == []


def test_an_open_issue_gets_a_reply_from_its_solved_twin(filled, client):
    rows = downloaded(client, "solved-twins")
    assert [row["issue"] for row in rows] == ["acme/ledgerly#3", "acme/coinage#2"]
    assert "> Run `pip install pyyaml`." in rows[0]["reply"]
    assert "https://github.com/acme/ledgerly/issues/1#issuecomment-1001" in rows[0]["reply"]


def test_a_twin_in_the_same_repository_comes_first(filled, client):
    filled.add(thread(5, MISSING, repository="acme/coinage", comments=solved(), day=300))
    solved_in = [row["solved_in"] for row in downloaded(client, "solved-twins")]
    assert solved_in == ["acme/ledgerly#1", "acme/coinage#5"]


def test_a_failure_that_says_nothing_has_no_twins(base, client):
    crash = "Segmentation fault (core dumped)"
    base.add(thread(1, crash, comments=solved()), thread(2, crash))
    assert downloaded(client, "solved-twins") == []


def test_a_group_is_back_only_when_its_repository_reports_it_after_the_last_fix(base, client):
    base.add(
        thread(1, MISSING), fixed(2, day=10), thread(3, MISSING, repository="acme/other", day=20)
    )
    assert listed(client, "after-fix") == []
    base.add(thread(4, MISSING, day=30))
    assert [row["note"] for row in downloaded(client, "after-fix")] == ["1 since the fix"]
    base.add(fixed(5, day=40))
    assert listed(client, "after-fix") == []


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1", '=A1,"x"\n=A2'])
def test_a_spreadsheet_runs_no_title(filled, client, title):
    filled.add(thread(9, MISSING, title=title, day=400))
    assert downloaded(client, "solved-twins")[0]["title"] == f"'{title}"


def test_an_unknown_list_is_not_found(base, client):
    assert client.get("/worklist/nope").status_code == 404
    assert client.get("/worklist/nope.csv").status_code == 404
