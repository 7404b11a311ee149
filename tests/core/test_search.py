from datetime import date
from urllib.parse import unquote_plus

import pytest

from tests.threads import comment, solved, thread, traceback
from triage import models
from triage.indexes.live import live
from triage.pipeline.embedding import choose_model
from triage.pipeline.rulings import rule_on_comment
from triage.pipeline.samples import load_samples_if_empty
from triage.search import Filters, PasteTooLarge, search

LOG = traceback("ValueError: ledger 17 is out of balance by 3.50", "main", "close_books", "verify")
OTHERS = [
    thread(90, traceback("KeyError: 'iban'", "main", "pay")),
    thread(91, traceback("TimeoutError: the bank did not reply", "main", "connect")),
    thread(92, title="How do I export invoices as spreadsheets?", body="I need them for my taxes."),
]
LANGUAGES = {
    "java": 'Exception in thread "main" java.lang.IllegalStateException: Cart {n} was already checked out\n'
    "\tat shop.Cart.checkout(Cart.java:{n})\n\tat shop.Main.main(Main.java:9)\n",
    "node": "TypeError: Cannot read properties of undefined (reading 'sku')\n"
    "    at priceOf (/srv/{n}/cart.js:{n}:11)\n    at totalOf (/srv/{n}/cart.js:40:5)\n",
    "go": "panic: send on closed channel\n\ngoroutine {n} [running]:\n"
    "shop/queue.(*Pool).Submit(0xc000{n})\n\t/src/{n}/queue/pool.go:{n} +0x5d\n",
    "rust": "thread 'main' panicked at src/ledger.rs:{n}:9:\nattempt to subtract with overflow\n",
}


def found(text, **options):
    return [result.thread.number for result in search(text, **options).results]


def test_the_same_failure_from_another_machine_is_known(base):
    base.add(thread(1, LOG, comments=solved()), *OTHERS)
    outcome = search(LOG.replace("17", "4").replace("/opt/venv", "/home/kim/.venv"))
    first = outcome.results[0]
    assert (outcome.verdict, first.thread.number, first.match) == ("known", 1, "same")
    assert first.reasons[:3] == [
        "same message",
        "same raising function",
        "3 shared frames in ledgerly",
    ]
    assert (first.answer.grade, first.answer.role) == ("confirmed", "maintainer")
    assert {result.match for result in outcome.results[1:]} == {"related"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_other_languages_match_too(base, language):
    base.add(*(thread(n, log.format(n=31)) for n, log in enumerate(LANGUAGES.values())))
    first, *others = search(LANGUAGES[language].format(n=77)).results
    assert (first.thread.number, first.match) == (list(LANGUAGES).index(language), "same")
    assert all(other.match == "related" for other in others)


def test_each_sample_finds_itself_or_its_twin(base):
    load_samples_if_empty()
    base.settle()
    for failure in models.Failure.objects.filter(position=0).select_related("thread"):
        first = search(failure.thread.body.split("```")[1]).results[0]
        assert (first.failure.fingerprint, first.match) == (failure.fingerprint, "same")


def test_a_traceback_finds_a_thread_that_has_the_error_in_its_title_only(base):
    base.add(thread(1, title="Again: AssertionError: assert row_count % page_size == 0"), *OTHERS)
    log = (
        'Traceback (most recent call last):\n  File "/srv/pages.py", line 8, in paginate\n'
        "    assert row_count % page_size == 0\nAssertionError\n"
    )
    assert found(log)[0] == 1


def test_an_unseen_failure_is_unknown_and_points_elsewhere(base):
    base.add(*OTHERS)
    error = (
        f"OSError: cannot lock /home/kim/secret-plans/db with token=a1b2c3d4e5 {'because ' * 60}"
    )
    outcome = search(traceback(error, "lock", package="vaultic"))
    assert (outcome.verdict, outcome.missing_packages) == ("unknown", ["vaultic"])
    link = unquote_plus(outcome.github_search)
    assert "OSError cannot lock" in link
    assert len(outcome.github_search) <= 256
    assert not any(private in link for private in ("kim", "secret-plans", "a1b2c3"))


def test_a_generic_message_from_unrelated_code_is_not_the_same(base):
    error = "TypeError: 'NoneType' object is not subscriptable"
    base.add(thread(1, traceback(error, "load_rates", "convert"), title=error), *OTHERS)
    assert search(traceback(error, "draw", "pick_colour", package="plotter")).verdict != "known"
    assert search(traceback(error, "load_rates", "convert")).verdict == "known"


@pytest.mark.parametrize(
    "error",
    [
        "subprocess.CalledProcessError: Command '['make', 'ledger']' returned non-zero exit status 2.",
        "BrokenPipeError: [Errno 32] Broken pipe",
    ],
)
def test_a_wrapper_or_fallout_alone_is_never_the_same(base, error):
    base.add(thread(1, traceback(error), title=error), *OTHERS)
    outcome = search(traceback(error))
    assert (outcome.results[0].thread.number, outcome.verdict) == (1, "related")


def test_another_failure_of_the_paste_can_be_chosen(base):
    base.add(thread(1, LOG), *OTHERS)
    paste = f"{LOG}\n{traceback('TimeoutError: the bank did not reply', 'main', 'connect')}"
    assert {found(paste)[0], found(paste, failure=1)[0]} == {1, 91}


def test_the_name_in_a_message_outweighs_the_boilerplate_around_it(base):
    error = (
        "ValueError: Unknown tariff: {}. Please register it in the tariff_registry before booking"
    )
    others = [thread(n, error.format(name)) for n, name in enumerate(["Duty", "Toll", "Levy"], 2)]
    base.add(thread(1, "ValueError: Unknown tariff: NightFreight"), *others, *OTHERS)
    assert found(error.format("NightFreight"))[0] == 1


def test_the_index_tells_which_of_many_words_each_thread_holds(base):
    names = [f"{a}{b}x" for a in "bcdfghjk" for b in "lmnpqrtv"]
    base.add(thread(1, " ".join(names)), thread(2, " ".join(names[::3])), thread(3, "none"))
    ids = list(models.Thread.objects.order_by("number").values_list("pk", flat=True))
    held = live.keywords.words_held(names, ids)
    assert [held[pk] for pk in ids] == [set(names), set(names[::3]), set()]


def test_a_kill_is_known_by_the_log_around_it(base):
    tables = "payroll_runs vat_returns fx_rates cost_centres bank_feeds petty_cash write_offs"
    steps = "".join(f"reindexing {name}_2024 and {name}_archive\n" for name in tables.split())
    killed = "./nightly.sh: line 5:  8589 Killed                  python reindex_books.py\n"
    base.add(thread(1, steps + killed), *OTHERS)
    assert search(steps + killed.replace("8589", "417")).verdict == "known"
    assert search("Killed\n").verdict != "known"


def test_a_plain_question_finds_its_thread(base):
    base.add(thread(1, LOG), *OTHERS)
    assert found("exporting an invoice to a spreadsheet")[0] == 92


def test_a_working_answer_comes_first_and_unanswered_twins_fold(base):
    base.add(thread(1, LOG), thread(2, LOG, comments=solved()), thread(3, LOG), *OTHERS)
    results = search(LOG).results[:3]
    assert results[0].thread.number == 2
    assert [result.twin_of for result in results] == [None, "acme/ledgerly#2", "acme/ledgerly#2"]


def test_an_error_in_a_comment_gets_the_answer_to_that_comment(base):
    later = [
        comment(f"I get something else:\n```\n{LOG}```", "kim"),
        comment(
            "@kim run `ledgerly repair --rounding` to fix that.", "keeper", association="OWNER"
        ),
        comment("Thanks @keeper, that fixed it!", "kim"),
    ]
    base.add(thread(1, traceback("KeyError: 'iban'"), comments=[*solved(), *later]))
    assert "--rounding" in search(LOG).results[0].answer.body


def duplicate(number, of, log=""):
    notice = comment(f"Duplicate of #{of}", "keeper", association="OWNER")
    return thread(number, log, comments=[notice], state="closed")


def test_duplicates_are_followed_to_the_answer(base):
    base.add(duplicate(1, 2, LOG), duplicate(2, 3), thread(3, comments=solved()))
    assert search(LOG).results[0].answer.issue == "acme/ledgerly#3"


def test_a_loop_of_duplicates_ends(base):
    base.add(duplicate(1, 2, LOG), duplicate(2, 1))
    answer = search(LOG).results[0].answer
    assert answer is None or answer.issue == "acme/ledgerly#1"


def test_a_link_to_a_thread_that_is_not_imported_is_named(base):
    base.add(duplicate(1, 404, LOG))
    assert search(LOG).results[0].unimported_links == ["acme/ledgerly#404"]


def test_a_link_into_a_private_repository_gives_nothing_away(base):
    pointer = comment("Duplicate of acme/vault#1", "keeper", association="OWNER")
    secret = thread(1, repository="acme/vault", is_private=True, comments=solved("Use `--unlock`."))
    base.add(thread(1, LOG, comments=[pointer]), secret)
    assert "--unlock" not in repr(search(LOG).results)
    assert "--unlock" in search(LOG, sees_private=True).results[0].answer.body


def test_a_rejected_answer_stays_rejected_after_a_new_import(base):
    base.add(thread(1, LOG, comments=solved()))
    rule_on_comment(models.Comment.objects.get(post=1), "rejected")
    base.add(thread(1, LOG, comments=solved(), day=5))
    answer = search(LOG).results[0].answer
    assert answer is None or answer.post != 1


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        (Filters(repositories=["ACME/other"]), {2}),
        (Filters(exclude_repositories=["acme/other"]), {1, 3}),
        (Filters(labels=["Needs Triage"]), {3}),
        (Filters(state="closed"), {1}),
        (Filters(has_answer=True), {1}),
        (Filters(has_answer=False), {2, 3}),
        (Filters(since=date(2025, 3, 11)), {2, 3}),
        (Filters(until=date(2025, 3, 11)), {1, 2}),
    ],
)
def test_filters(base, filters, numbers):
    base.add(
        thread(1, LOG, state="closed", comments=solved()),
        thread(2, LOG, repository="acme/other", day=10),
        thread(3, LOG, labels=["needs triage"], day=20),
    )
    assert set(found(LOG, filters=filters)) == numbers


@pytest.mark.parametrize(
    "text", ["", " \n", "\0\ud800", 'title:"x" AND (y OR *) [1 TO 9]^', "漢字"]
)
def test_odd_text_is_only_text(base, text):
    base.add(*OTHERS)
    assert search(text).verdict == "unknown"


def test_a_paste_over_the_limit_is_refused(base):
    with pytest.raises(PasteTooLarge):
        search("x" * (11 * 2**20))


def test_keywords_work_without_the_model(base, settings, tmp_path):
    settings.MODEL = str(tmp_path / "no-such-model")
    choose_model()
    base.add(thread(1, LOG), *OTHERS)
    assert search(LOG).verdict == "known" and live.vectors is None
    assert "no-such-model" in live.model_error


def test_queries_do_not_grow_with_the_results(base, django_assert_max_num_queries):
    base.add(*(thread(number, LOG, comments=solved()) for number in range(30)))
    with django_assert_max_num_queries(4):
        assert len(found(LOG, limit=30)) == 30
