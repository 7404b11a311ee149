from datetime import UTC, datetime

import pytest

from tests.dumps.examples import WEB, numbers, only, read, reports, table
from triage.records import PullRequest

HEADER = ["number", "title", "state", "created_at", "body"]
ROW = ["1201", "Crash", "closed", "2024-03-25T14:05:00Z", 'It "fails";\nalways, here']


def rows(content):
    return read(content, repository="a/b")


def dated(*dates):
    return rows(table(["number", "title", "created_at"], *([1, "Crash", date] for date in dates)))


@pytest.mark.parametrize(
    "content",
    [
        table(HEADER, ROW, delimiter=";"),
        table(HEADER, ROW, delimiter="\t"),
        "sep=;\n" + table(HEADER, ROW, delimiter=";"),
        table(["Open issues, March"], [], HEADER, [], ROW, [""] * 5),
        table(["Issue Number", "TITLE ", "State", "Created At", "Body"], ROW),
        table(HEADER[::-1], ROW[::-1]),
        *(
            table(HEADER, [number, *ROW[1:]])
            for number in ("1,201", "1.201", "1201.0", "#1201", "1.201E+03")
        ),
    ],
)
def test_every_way_of_saving_gives_the_same_thread(content):
    [thread] = rows(content)
    assert (thread.number, thread.body) == (1201, ROW[-1])
    assert [thread] == rows(table(HEADER, ROW))


@pytest.mark.parametrize(
    "date",
    [
        "2024-03-25 19:35:00+05:30",
        "2024-03-25 14:05:00 UTC",
        "2024/03/25 14:05",
        "25.03.2024 14:05",
        "25/03/2024 14:05",
        "3/25/24 2:05 PM",
        "Mar 25, 2024 14:05",
        "Mon, 25 Mar 2024 14:05:00 GMT",
        "1711375500",
        "45376.586805556",
    ],
)
def test_date_spellings(date):
    assert dated(date)[0].created_at == datetime(2024, 3, 25, 14, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("date", "cause"),
    [
        ("01/02/2024", "either way round"),
        ("2024-03-25 14:05 CST", "CST is ambiguous"),
        ("March 25", "not a date"),
    ],
)
def test_an_ambiguous_date_is_not_guessed(date, cause):
    assert cause in dated(date)[0].cause


@pytest.mark.parametrize(("proof", "month"), [("25/03/2024", 2), ("03/25/2024", 1)])
def test_another_row_settles_day_and_month(proof, month):
    assert dated("01/02/2024", proof)[0].created_at.month == month


def test_an_ambiguous_number_is_not_guessed():
    assert "ambiguous" in rows(table(HEADER, ["12.000", *ROW[1:]]))[0].cause


def test_cells_that_pandas_wrote():
    header = ["", "html_url", "title", "labels", "user", "pull_request"]
    thread, marker = read(
        table(
            header,
            [
                0,
                f"{WEB}/issues/7",
                "Crash",
                [{"name": "a, b", "default": True}],
                {"login": "ana"},
                "",
            ],
            [1, f"{WEB}/issues/8", "Tidy", [], "bo", {"url": "x"}],
        )
    )
    assert (thread.labels, thread.author, marker) == (["a, b"], "ana", PullRequest("acme/tool", 8))


def test_a_row_for_each_comment():
    header = ["issue.number", "issue.title", "issue.body", "comment.user", "comment.body"]
    threads = rows(
        table(header, [7, "Crash", "Broken", "", ""], [7, "Crash", "Broken", "bo", "Upgrade"])
    )
    assert [(t.body, [(c.author, c.body) for c in t.comments]) for t in threads] == [
        ("Broken", []),
        ("Broken", [("bo", "Upgrade")]),
    ]


def test_a_table_of_comments():
    fragment = only(
        table(["html_url", "user", "body"], [f"{WEB}/issues/7#issuecomment-55", "bo", "Upgrade"])
    )
    assert (fragment.name, fragment.comments[0].github_id) == ("acme/tool#7", 55)


def test_a_body_as_long_as_github_allows():
    assert len(rows(table(HEADER, [*ROW[:-1], "x" * 262_144]))[0].body) == 262_144


def test_a_cut_off_table_keeps_its_good_rows():
    records = rows(table(HEADER, ROW, ROW)[:-5])
    assert numbers(records) == [1201]
    assert reports(records)[0].startswith("dump, line 4: the row is damaged or cut off")


def test_a_row_that_does_not_fit_the_header_is_reported():
    assert "6 cells" in rows(table(HEADER, [*ROW, "stray"]))[0].cause


def test_a_header_alone_is_reported():
    assert "no rows" in only(table(HEADER)).cause
