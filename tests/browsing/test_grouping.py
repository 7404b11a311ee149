from dataclasses import replace
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.db import transaction
from django.utils import timezone

from tests.browsing.cases import KEY, MISSING, MISSING_TOO, NEAR, SEALED, group_of, layout, threads
from tests.threads import solved, thread, traceback
from triage.clusters.joining import Leaders
from triage.commands import recluster
from triage.failures import read_failures
from triage.models import Failure, Job, Member, Space, Thread, Vector
from triage.pipeline.clustering import cluster_outstanding, grouping, unclustered
from triage.pipeline.embedding import choose_model
from triage.pipeline.removing import delete_thread
from triage.pipeline.storing import Report, store
from triage.ranking.pairs import same_chance
from triage.ranking.profiles import Profile
from triage.vectors import DEFAULT_MODEL

ALL = [MISSING, MISSING, MISSING_TOO, KEY, *NEAR, *SEALED]


def test_equal_fingerprints_share_a_group_whose_id_is_the_fingerprint(base):
    base.add(*threads(MISSING, MISSING, MISSING_TOO))
    assert group_of(1) == group_of(2) != group_of(3)
    assert group_of(1).pk == read_failures(MISSING)[0].fingerprint
    assert group_of(1).failure_type_id == group_of(3).failure_type_id == "missing-module"


@pytest.mark.parametrize(
    "log",
    [
        "Segmentation fault (core dumped)",
        "IndexError: list index out of range",
        "TypeError: 'NoneType' object is not iterable",
        "collect2: error: ld returned 1 exit status",
    ],
)
def test_a_failure_that_could_be_anything_groups_no_threads(base, log):
    base.add(*threads(log, log))
    assert group_of(1) != group_of(2)
    assert group_of(1).failure_type == group_of(2).failure_type


def test_a_shape_error_is_another_failure_in_other_code(base):
    error = "ValueError: Input has {} dimensions, but the layer expected shape (4, 4)"
    logs = [traceback(error.format(n), site) for n, site in enumerate(["fold", "fold", "stack"])]
    base.add(*threads(*logs))
    assert group_of(1) == group_of(2) != group_of(3)


@pytest.mark.parametrize(
    ("error", "is_shared"),
    [
        ("RuntimeError: mat1 and mat2 shapes cannot be multiplied (8x5 and 2x3)", False),
        ("TypeError: 'NoneType' object is not subscriptable", True),
        ("TypeError: an amount must be a decimal number", True),
    ],
)
def test_two_scripts_share_a_librarys_own_fault_but_not_their_shapes(base, error, is_shared):
    head, _, rest = traceback(error).partition("\n")
    scripts = [f'  File "{name}.py", line 1, in {name}\n' for name in ("bill", "audit")]
    base.add(*threads(*(f"{head}\n{script}{rest}" for script in scripts)))
    assert (group_of(1) == group_of(2)) is is_shared


def test_a_quoted_name_is_enough_without_a_stack(base):
    base.add(*threads("KeyError: 'currency'", "KeyError: 'currency'"))
    assert group_of(1) == group_of(2)


def test_a_wrapper_is_in_the_group_of_its_cause(base):
    log = "post.c:(.text+0x1a): undefined reference to `ledger_open'\ncollect2: error: ld returned 1 exit status"
    base.add(thread(1, log))
    assert [row.group for row in Failure.objects.all()] == [group_of(1)] * 2
    assert Member.objects.get().failure_type_id == "linker"


def test_a_near_fingerprint_joins_the_group(base):
    base.add(thread(1, NEAR[0]))
    base.add(thread(2, NEAR[1]))
    assert Failure.objects.values("fingerprint").distinct().count() == 2
    assert group_of(1) == group_of(2)


def test_failures_are_not_chained_through_a_go_between(base, monkeypatch):
    words = ["ledger", "quarterly", "postings", "differ", "beyond", "tolerance"]
    extras = ["", " alpha bravo", " alpha bravo charlie delta"]
    logs = [NEAR[0].rpartition("The")[0] + " ".join(words) + extra for extra in extras]
    first, middle, last = (Profile.of(read_failures(log)[0]) for log in logs)
    steps, leap = (
        min(same_chance(first, middle), same_chance(middle, last)),
        same_chance(first, last),
    )
    assert leap < steps
    monkeypatch.setattr("triage.clusters.joining.CONFIDENT", (leap + steps) / 2)
    base.add(*threads(*logs))
    assert group_of(1) == group_of(2) != group_of(3)


def test_other_quoted_names_never_join(monkeypatch):
    monkeypatch.setattr("triage.clusters.joining.CONFIDENT", 0)
    leaders = Leaders()
    leaders.add(Profile.of(read_failures(MISSING)[0]))
    assert leaders.leader_for(Profile.of(read_failures(MISSING_TOO)[0])) is None


def test_a_new_failure_has_its_group_before_its_vector(base):
    base.add(thread(1, NEAR[0]))
    store(threads(NEAR[1], KEY, first=2), Report())
    assert cluster_outstanding()
    assert Vector.objects.filter(data=None).count() == 2
    assert group_of(2) == group_of(1)
    assert group_of(3).failure_type_id == "missing-key"


def test_the_size_of_a_step_does_not_change_the_result(base, monkeypatch):
    with transaction.atomic():
        base.add(*threads(*ALL))
        at_once = layout()
        transaction.set_rollback(True)
    monkeypatch.setattr(grouping, "BATCH", 1)
    base.add(*threads(*ALL))
    assert layout() == at_once


def test_a_recluster_gives_the_same_result(base):
    base.add(*threads(*ALL[:5]))
    base.add(*threads(*ALL[5:], first=6))
    before = layout()
    result = CliRunner().invoke(recluster.command, catch_exceptions=False)
    assert result.output == "8 groups in 4 failure types.\n"
    assert layout() == before


def test_a_group_keeps_its_id_when_its_first_thread_is_gone(base):
    base.add(*threads(*NEAR[:2]))
    id_ = group_of(1).pk
    delete_thread(Thread.objects.get(number=1))
    CliRunner().invoke(recluster.command, catch_exceptions=False)
    assert group_of(2).pk == id_


def test_a_thread_that_is_updated_never_leaves_its_group(base):
    base.add(thread(1, MISSING))
    store([replace(thread(1, MISSING, comments=solved()), updated_at=timezone.now())], Report())
    assert Member.objects.get(group=group_of(1)).is_solved


def test_a_step_that_another_worker_overtakes_changes_nothing(base, monkeypatch):
    store(threads(*NEAR), Report())
    compare = grouping._compare

    def overtaken(profiles):
        monkeypatch.setattr(grouping, "_compare", compare)
        found = compare(profiles)
        grouping.group_outstanding()
        return found

    monkeypatch.setattr(grouping, "_compare", overtaken)
    grouping.group_outstanding()
    assert {row[1] for row in layout()} == {read_failures(NEAR[0])[0].fingerprint}


def test_unknown_failures_that_are_alike_get_a_type_named_from_their_text(base):
    base.add(*threads(*SEALED[:2], NEAR[0]))
    assert group_of(1).failure_type_id == "other"
    base.add(thread(4, SEALED[2]))
    found = group_of(1).failure_type
    assert found.found_name.startswith("The accounting period is sealed")
    base.add(thread(5, SEALED[3]))
    assert [group_of(n).failure_type_id for n in (2, 3, 4, 5)] == [
        found.pk,
        "other",
        *[found.pk] * 2,
    ]


def test_discovery_waits_for_a_running_import(base):
    until = timezone.now() + timedelta(minutes=1)
    job = Job.objects.create(kind="files", state="running", due_at=until)
    base.add(*threads(*SEALED))
    assert (group_of(1).failure_type_id, unclustered()) == ("other", 4)
    job.delete()
    base.settle()
    assert group_of(1).failure_type_id != "other"
    assert unclustered() == 0


def test_without_the_model_nothing_is_outstanding_and_types_follow_later(base, tmp_path):
    Space.objects.update(model=str(tmp_path / "absent"))
    base.add(*threads(*SEALED))
    assert (group_of(1).failure_type_id, unclustered()) == ("other", 0)
    Space.objects.update(model=DEFAULT_MODEL, failed_at=None)
    base.settle()
    assert group_of(1).failure_type_id != "other"


@pytest.fixture
def other_model(tmp_path):
    """The default model with another pooling, and so with other vectors."""
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(DEFAULT_MODEL, local_files_only=True).save(str(tmp_path / "model"))
    pooling = tmp_path / "model" / "1_Pooling" / "config.json"
    assert '"mean"' in pooling.read_text()
    pooling.write_text(pooling.read_text().replace('"mean"', '"cls"'))
    return str(tmp_path / "model")


def test_a_change_of_model_keeps_types_and_they_go_on_growing(base, settings, other_model):
    base.add(*threads(*SEALED[:3]))
    before = layout()
    settings.MODEL = other_model
    choose_model()
    base.settle()
    assert (Space.objects.get().model, layout()) == (other_model, before)
    base.add(thread(4, SEALED[0].replace("auditor", "inspector").replace("ledgerly", "books")))
    assert group_of(4) != group_of(1)
    assert group_of(4).failure_type == group_of(1).failure_type
