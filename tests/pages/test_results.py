import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages.conftest import ERROR, LOG, names, search
from tests.threads import comment, solved, thread, traceback
from triage.dumps.text_threads import read_text_thread
from triage.models import Answer, Group
from triage.shortening import MAX_KEPT

OTHER = traceback("QuotaError: tenant has used up all of its seats", "serve", package="seatmap")
WRAPPER = traceback(
    "subprocess.CalledProcessError: Command '['make']' returned non-zero exit status 2."
)
NOISE = "step 1 of 9: all is well\n" * 20_000


def test_a_card_quotes_the_answer_with_its_evidence(ledgerly, client):
    page = search(client).text
    for expected in (
        "Searched for</span> <b>LedgerError</b>: the journal is out of balance",
        "Seen before",
        "Unbalanced journal",
        ">acme/ledgerly#1<",
        ">closed<",
        "Why: same",
        "<code>pip install -U ledgerly</code>",
        "Confirmed to work",
        "<b>keeper</b>, maintainer",
        "issues/1#issuecomment-1001",
    ):
        assert expected in page


def test_a_fix_shows_its_version_link_and_the_maintainers_reply(ledgerly, client):
    answer = Answer.objects.get()
    answer.grade, answer.version, answer.fix_url = "fixed", "2.1", "https://example.org/pull/7"
    answer.maintainer_reply = answer.thread.comments.last()
    answer.save()
    page = search(client).text
    assert "Fixed in 2.1" in page
    assert 'href="https://example.org/pull/7"' in page
    assert "Thanks, that worked!" in page.partition("The maintainer’s reply")[2]


def test_a_long_answer_is_folded(base, client):
    fix = "Upgrade it: run `pip install -U ledgerly`.\n" + "Then check the next journal.\n" * 30
    base.add(thread(1, LOG, comments=solved(fix)))
    assert "Show all of it" in search(client).text


def test_an_answer_from_a_linked_thread_names_it(base, client):
    pointer = comment("Duplicate of #2", "keeper", association="OWNER")
    base.add(thread(1, LOG, comments=[pointer]), thread(2, OTHER, comments=solved()))
    assert 'from the linked thread <a href="/threads/acme/ledgerly/2"' in search(client).text


def test_a_linked_thread_that_is_not_imported_is_named(base, client):
    base.add(thread(1, LOG, comments=[comment("Duplicate of #2", "keeper", association="OWNER")]))
    assert "acme/ledgerly#2, which is not imported" in search(client).text


def test_a_text_thread_shows_no_invented_facts(base, client):
    base.add(*read_text_thread(f"Unbalanced journal\n\n{LOG}", None))
    facts = search(client).text.partition("</h3>")[2].partition("<footer>")[0]
    assert "Imported from text" in facts
    assert not [word for word in ("local/threads", "open", "closed", "None") if word in facts]


def test_a_card_links_to_its_group_and_type(base, client):
    base.add(thread(1, LOG), thread(2, LOG), thread(1, LOG, repository="acme/books"))
    group, page = Group.objects.get(), search(client).text
    assert f'"{group.get_absolute_url()}" target="_blank">seen 3 times in 2 projects' in page
    assert group.failure_type.get_absolute_url() in page


def test_staffs_answer_for_the_group_comes_first(ledgerly, client):
    Group.objects.update(answer="Rebalance the journal.", answer_author="admin")
    page = search(client).text
    assert page.index("Rebalance the journal.") < page.index("Unbalanced journal")


def test_the_tracebacks_stand_side_by_side_with_shared_frames_marked(ledgerly, client):
    page = search(client, traceback(ERROR, "cron", "load")).text
    frames = page.partition("Compare the tracebacks")[2].split("<li ")[1:]
    assert ["<mark>shared" in frame for frame in frames] == [False, True, False, True]


def test_twins_fold_into_one_card(base, client):
    base.add(*(thread(number, LOG, title="Unbalanced journal") for number in (1, 2)))
    page = search(client)
    (shown,) = names(page)
    (twin,) = {"acme/ledgerly#1", "acme/ledgerly#2"} - {shown}
    assert twin in page.text.partition("Also reported in")[2]


def test_an_unknown_failure_folds_near_misses_and_points_elsewhere(ledgerly, client):
    page = search(client, OTHER)
    assert (names(page), names(page, "near_misses")) == ([], ["acme/ledgerly#1"])
    assert "Not seen before" in page.text
    assert "<code>seatmap</code>, whose issues are not imported" in page.text
    assert "https://github.com/search?" in page.text


def test_a_question_folds_nothing_away(ledgerly, client):
    page = search(client, "why is my journal unbalanced")
    assert names(page) == ["acme/ledgerly#1"]
    assert "No error was found in this text" in page.text


def test_another_failure_of_the_paste_is_one_click_away(ledgerly, client):
    first = search(client, f"{OTHER}\n{LOG}")
    (other,) = first.context["causes"]
    assert f'name="failure" value="{other.number}"' in first.text
    second = search(client, first.context["text"], failure=[0, other.number])
    assert second.context["searched"] == other.failure != first.context["searched"]


def test_a_wrapper_beside_its_cause_is_folded_away(ledgerly, client):
    page = search(client, f"{LOG}\n{WRAPPER}")
    assert "1 more error in your paste" in page.text
    assert "with the lines above it" not in page.text


def test_a_wrapper_alone_asks_for_the_lines_above(ledgerly, client):
    assert "Search again with the lines above it" in search(client, WRAPPER).text


@pytest.mark.parametrize("log", [NOISE + LOG + NOISE, f"{'x ' * 200_000}{ERROR}"], ids=len)
def test_a_long_paste_is_carried_once_and_short_yet_finds_the_same(ledgerly, client, log):
    page = search(client, log)
    assert len(page.content) < MAX_KEPT + 30_000
    assert page.text.count('name="text"') == 1
    again = search(client, page.context["text"])
    assert again.context["searched"].fingerprint == page.context["searched"].fingerprint


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"repository": "ACME/books"}, "acme/books#2"),
        ({"label": "bug"}, "acme/books#2"),
        ({"state": "open"}, "acme/books#2"),
        ({"since": "2025-03-20"}, "acme/books#2"),
        ({"until": "2025-03-20"}, "acme/ledgerly#1"),
        ({"has_answer": "on"}, "acme/ledgerly#1"),
    ],
)
def test_a_filter_narrows_the_results(ledgerly, client, filters, expected):
    ledgerly.add(thread(2, LOG, repository="acme/books", labels=["bug"], day=40))
    assert names(search(client, **filters)) == [expected]


def test_filters_that_leave_nothing_say_so_and_can_be_cleared(ledgerly, client):
    assert "Not seen with these filters" in search(client, state="open").text
    assert names(search(client, state="open", clear_filters="")) == ["acme/ledgerly#1"]


def test_a_bad_filter_is_reported_and_left_out(ledgerly, client):
    page = search(client, since="soon", failure="-1")
    assert "“Opened since” was left out" in page.text
    assert names(page) == ["acme/ledgerly#1"]


def test_queries_do_not_grow_with_the_results(ledgerly, client):
    def queries():
        with CaptureQueriesContext(connection) as made:
            search(client)
        return len(made)

    for_one = queries()
    ledgerly.add(*(thread(n, LOG, repository=f"acme/r{n}", comments=solved()) for n in range(9)))
    assert queries() == for_one
