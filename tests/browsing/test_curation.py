import json
from dataclasses import replace

import pytest
from django.db import transaction

from tests.browsing.cases import (
    KEY,
    MISSING,
    MISSING_TOO,
    NEAR,
    SEALED,
    group_of,
    layout,
    thread_ids,
    threads,
)
from tests.threads import thread
from triage import failures
from triage.models import Decision, Failure, FailureType, Repository, Thread
from triage.pipeline import carrying, placing, reading
from triage.pipeline.clustering import grouping, start_recluster
from triage.pipeline.curation import Curator, Refused, export_entries, restore_entry, set_undone
from triage.pipeline.repositories import rename
from triage.pipeline.storing import Report, store
from triage.records import Entry
from triage.search import search

LOGS = [MISSING, MISSING, MISSING, MISSING_TOO, KEY, *NEAR[:2], *SEALED[:3]]
staff = Curator("keeper")

CHANGES = {
    "name a group": lambda: staff.name_group(group_of(1), "No YAML"),
    "name a type": lambda: staff.name_type(group_of(8).failure_type, "Closed books"),
    "answer": lambda: staff.answer(group_of(6), "Round before you add."),
    "merge groups": lambda: staff.merge_group(group_of(4), group_of(5)),
    "merge types": lambda: staff.merge_type(group_of(5).failure_type, group_of(8).failure_type),
    "split a thread off": lambda: staff.split(group_of(1), thread_ids(2)),
    "split a wording off": lambda: staff.split(group_of(6), thread_ids(7)),
    "move a thread": lambda: staff.move_threads(group_of(1), thread_ids(3), group_of(9)),
    "move a group": lambda: staff.move_group(group_of(9), FailureType.objects.get(pk="timeout")),
    "move to a new type": lambda: staff.move_group_to_new_type(group_of(10), "Audits"),
}


@pytest.fixture
def filled(base):
    base.add(*threads(*LOGS))
    return base


@pytest.fixture
def curated(filled):
    for change in CHANGES.values():
        change()
    return filled


@pytest.fixture
def new_rules(monkeypatch):
    """Installs a release whose reader gives each failure the fingerprint that `rule` says."""

    def install(rule):
        read = failures.read_failures
        monkeypatch.setattr(
            failures,
            "read_failures",
            lambda text: [replace(f, fingerprint=rule(f)) for f in read(text)],
        )
        for module in (reading, placing, grouping, carrying):
            monkeypatch.setattr(module, "RULES", module.RULES + 1000)
        monkeypatch.setattr(reading, "BATCH", 3)

    return install


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_can_be_undone_and_redone(filled, change):
    before = layout()
    decision = change()
    after = layout()
    assert after != before
    set_undone(decision)
    assert layout() == before
    set_undone(decision, False)
    assert layout() == after


def test_curation_survives_an_import_and_a_recluster(curated):
    before = layout()
    curated.add(*threads(*LOGS, title="Edited", updated_at=None))
    assert layout() == before
    start_recluster()
    curated.settle()
    assert layout() == before


def test_curation_and_ids_survive_new_fingerprint_rules(curated, new_rules):
    before, old = layout(), set(Failure.objects.values_list("fingerprint", flat=True))
    new_rules(lambda failure: failure.fingerprint[::-1])
    curated.settle()
    assert not Failure.objects.filter(fingerprint__in=old)
    assert layout() == before


def test_when_new_rules_unite_two_groups_the_answer_and_the_address_follow(base, new_rules, client):
    base.add(*threads(MISSING, MISSING_TOO))
    lost = group_of(2)
    staff.answer(lost, "Install the extras.")
    new_rules(lambda failure: "0" * 16)
    base.settle()
    assert group_of(1) == group_of(2)
    assert group_of(1).answer == "Install the extras."
    assert client.get(lost.get_absolute_url()).url == group_of(1).get_absolute_url()


def test_new_reports_follow_a_merge_and_a_split_wording_but_not_a_split_thread(curated):
    curated.add(*threads(MISSING_TOO, NEAR[1], MISSING, first=11))
    assert [group_of(n) for n in (11, 12, 13)] == [group_of(n) for n in (5, 7, 1)]
    assert group_of(7) != group_of(6)
    assert group_of(2) != group_of(1)


def test_undoing_one_change_leaves_later_ones(filled):
    merge = staff.merge_group(group_of(4), group_of(1))
    staff.name_group(group_of(4), "Extras")
    set_undone(merge)
    assert (group_of(1).given_name, group_of(4).given_name) == ("Extras", "")


def test_search_shows_the_answer_of_a_merged_group(filled):
    staff.answer(group_of(4), "Install the extras.")
    staff.merge_group(group_of(4), group_of(1))
    assert search(MISSING).group_answer.body == "Install the extras."


@pytest.mark.parametrize(
    "change",
    [
        lambda: staff.merge_group(group_of(1), group_of(2)),
        lambda: staff.split(group_of(1), thread_ids(1, 2, 3)),
        lambda: staff.split(group_of(1), thread_ids(5)),
        lambda: staff.move_threads(group_of(1), thread_ids(1), group_of(1)),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(filled, change):
    with pytest.raises(Refused):
        change()
    assert not Decision.objects.exists()


@pytest.mark.parametrize("is_grouped_first", [False, True])
def test_an_export_restores_curation_and_ids_whatever_the_order(base, is_grouped_first):
    with transaction.atomic():
        base.add(*threads(*LOGS))
        for change in CHANGES.values():
            change()
        set_undone(staff.name_group(group_of(5), "A slip"))
        before = layout()
        entries = [Entry(e.kind, json.loads(json.dumps(e.data))) for e in export_entries()]
        transaction.set_rollback(True)
    store(threads(*LOGS)[::-1], Report())
    while is_grouped_first and grouping.group_outstanding():
        pass
    assert all(map(restore_entry, entries * 2))
    base.settle()
    assert layout() == before
    assert Decision.objects.count() == len(CHANGES) + 2


def test_entries_of_others_are_passed_over_and_broken_ones_refused(base):
    base.add(thread(1, MISSING))
    staff.name_group(group_of(1), "No YAML")
    (entry,) = export_entries()
    assert not restore_entry(Entry("user", {}))
    for damage in ({"kind": "explode"}, {"subject": "../x"}, {"kind": "merge-group"}):
        with pytest.raises(ValueError):
            restore_entry(Entry(entry.kind, entry.data | damage))


def test_curation_survives_a_rename_of_the_repository(curated):
    curated.add(thread(11, "Segmentation fault (core dumped)"))
    staff.name_group(group_of(11), "Crash on exit")
    before = layout()
    rename(Repository.objects.get(), "acme/books")
    Thread.objects.update(rules=0)
    curated.settle()
    assert layout() == before
