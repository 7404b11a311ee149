from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.browsing.cases import (
    KEY,
    LISTS,
    MISSING,
    MISSING_TOO,
    NEAR,
    SEALED,
    group_of,
    text,
    threads,
)
from tests.threads import comment, solved, thread, traceback
from triage.models import Thread
from triage.pipeline.curation import Curator
from triage.pipeline.removing import delete_thread
from triage.search.sightings import Sighting, sightings


def test_the_overview_counts_reports_groups_and_types(filled, client):
    page = text(client, "/types")
    assert "4 reports 25% answered in their thread 2 groups 2 repositories" in page
    assert "Missing module 3 reports, 33% answered Missing key or column 1 report," in page
    assert "Mar 2025: 1 report, 1 answered" in page


def test_the_overview_tells_rising_groups_from_new_ones(filled, client):
    rising, new = text(client, "/types").partition("Rising")[2].split("New First reported")
    assert "'yaml'" in rising and "2 reports, up from 0" in rising
    assert "'currency'" in new and "'yaml'" not in new


@pytest.mark.parametrize(
    ("query", "reports"),
    [("repository=ACME/coinage", 1), ("package=ledgerly", 3), ("since=2025-09-20", 2), ("until=2025-03-01", 1)],
)  # fmt: skip
def test_filters_narrow_the_counts(filled, client, query, reports):
    assert client.get(f"/types?{query}").context["totals"].tally.reports == reports


def test_links_carry_the_filters_on(filled, client):
    assert (
        b'href="/types/missing-key?package=coinage"' in client.get("/types?package=coinage").content
    )


@pytest.mark.parametrize("query", ["since=soon", "package=%00", "page=-1", "page=" + "9" * 30])
def test_a_bad_filter_is_left_out(filled, client, query):
    assert "4 reports" in text(client, f"/types?{query}")


def test_a_group_shows_its_traceback_answer_and_threads(filled, client):
    page = text(client, group_of(1).get_absolute_url())
    assert "Seen 3 times in 2 projects first on 1 Mar 2025" in page
    assert "last on 27 Sep 2025" in page
    assert "load_step(rows)" in page and "pip install pyyaml" in page
    assert "ledgerlyinnermost in 3" in page and "Crash report 2" in page


def test_a_group_names_its_relatives(base, client):
    base.add(*threads(MISSING, MISSING_TOO, KEY))
    related = client.get(group_of(1).get_absolute_url()).context["related"]
    assert [row.group for row, _ in related] == [group_of(2)]


def test_a_group_of_no_type_has_relatives_by_meaning_alone(base, client):
    base.add(*threads(*SEALED[:2], NEAR[0]))
    related = client.get(group_of(1).get_absolute_url()).context["related"]
    assert [row.group for row, _ in related] == [group_of(2)]


def test_a_thread_counts_once_in_a_group(base):
    base.add(thread(1, MISSING, comments=[comment(MISSING_TOO)]))
    other = Thread.objects.get().failures.get(position=1).group
    Curator("keeper").merge_group(other, group_of(1))
    id_ = group_of(1).pk
    assert sightings([id_], False) == {id_: Sighting(1, 1, "missing-module", "Missing module")}


def test_an_empty_base_and_extreme_dates_have_pages(base, client):
    assert "No failures yet" in text(client, "/types")
    base.add(thread(1, KEY, created_at=None))
    assert "Seen once" in text(client, group_of(1).get_absolute_url())
    for number, year in (2, 1), (3, 9999):
        base.add(thread(number, KEY, created_at=datetime(year, 1, 2, tzinfo=UTC)))
        for url in "/types", "/types/missing-key":
            assert f"{number} reports" in text(client, url)


def test_an_emptied_group_and_type_vanish(filled, client):
    url = group_of(4).get_absolute_url()
    delete_thread(Thread.objects.get(number=4))
    assert client.get(url).status_code == client.get("/types/missing-key").status_code == 404
    assert "Missing key" not in text(client, "/types")


def test_users_text_stays_text(base, staff_client):
    attack = "<img src=x onerror=alert(1)>"
    base.add(*threads(*[traceback(f"ValueError: bad {attack} input")] * 2, title=attack))
    Curator(attack).name_type(group_of(1).failure_type, attack)
    group = group_of(1)
    for url in "/types", "/worklist", "/changes", group.get_absolute_url():
        page = staff_client.get(f"{url}?repository=acme/ledgerly").content
        assert b"&lt;img src=x" in page and b"<img" not in page


def test_the_number_of_queries_does_not_grow(base, staff_client):
    def fill(first, count):
        fixed = {"state": "closed", "comments": solved("Fixed in version 2.1, please upgrade.")}
        for n in range(first, first + count):
            log, name = traceback(f"ModuleNotFoundError: No module named 'a{n}'"), f"acme/r{n}"
            base.add(
                thread(n, MISSING, repository=name, **fixed),
                thread(n + 100, log, repository=name, **fixed),
                thread(n + 200, log, repository=name, day=300),
                *threads(*[traceback(f"KeyError: 'k{n}'")] * 2, first=1000 + 2 * n, day=300),
            )
            Curator("keeper").name_group(group_of(1), f"Name {n}")

    def counts():
        urls = [
            "/types",
            "/types/missing-module",
            group_of(1).get_absolute_url(),
            "/changes",
            *LISTS,
        ]
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert staff_client.get(url).context["page"].object_list
            yield url, len(queries)

    fill(1, 2)
    few = dict(counts())
    fill(3, 6)
    assert dict(counts()) == few
