"""Celery, Redis and PostgreSQL, and what happens when they fail."""

import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests.deployment.cluster import WORKERS
from tests.deployment.outcome import (
    CLAIMED,
    LOGS,
    STORED,
    THREADS,
    UNEMBEDDED,
    UNFINISHED,
    UNGROUPED,
    first_found,
    status,
    until,
    upload,
)
from tests.deployment.servers import program
from tests.processes import write_dump
from triage.vectors import DEFAULT_MODEL, Encoder

SAVING_VECTORS = "UPDATE OF data", "triage_vector"
STORING_THE_LAST = "INSERT", "triage_thread", f"NEW.number = {len(THREADS)}"


@pytest.fixture
def few(tmp_path):
    return write_dump(tmp_path / "few.jsonl", THREADS[:3])


def finds(web, number):
    return first_found(web, LOGS[number - 1]) == f"acme/ledgerly#{number}"


def job_column(cluster, job, column):
    return cluster.database.one(f"SELECT {column} FROM triage_job WHERE id = {job}")


def test_an_import_says_that_no_worker_listens_and_needs_no_beat(shared_cluster, few):
    cluster = shared_cluster
    cluster.stop("beat", *WORKERS)
    cluster.empty()
    with cluster.launch("importer", "import", few) as importer:
        until(lambda: "No worker is listening" in importer.output)
        until(lambda: cluster.queues.llen("embedding"))
        assert not cluster.is_healthy("worker")
        assert cluster.queues.llen("embedding") == 1  # however often it has been swept meanwhile
        assert cluster.database.one(UNEMBEDDED) == 3
        cluster.start("worker")
        assert importer.succeeds()
    assert cluster.database.is_settled(3)


@pytest.mark.parametrize("service", ["web", "worker", "beat", "postgres", "redis"])
def test_each_service_passes_its_health_check(cluster, service):
    until(lambda: cluster.is_healthy(service))


def test_doctor_shows_the_workers_and_no_password(cluster):
    outcome = cluster.run("doctor", TRACEKB_DATABASE_URL=cluster.postgres.url())
    assert outcome.returncode == 0, outcome.stdout
    assert f"process {cluster.programs['embedder'].process.pid} on" in outcome.stdout
    assert cluster.postgres.password not in outcome.stdout + outcome.stderr


def test_two_workers_share_the_embedding_of_one_import(cluster, dump, undisturbed):
    database = cluster.database
    database.rows(
        "CREATE FUNCTION withhold() RETURNS trigger LANGUAGE plpgsql AS "
        "$$BEGIN NEW.claimed_until = now() + interval '1 day'; RETURN NEW; END$$;"
        "CREATE TABLE saves (worker text);"
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS "
        "$$BEGIN INSERT INTO saves VALUES (current_setting('application_name')); RETURN NULL; END$$"
    )
    with (
        cluster.trigger("withhold", "TRIGGER withhold BEFORE INSERT ON triage_vector FOR EACH ROW"),
        cluster.trigger("note", "TRIGGER note AFTER UPDATE OF data ON triage_vector FOR EACH ROW"),
        cluster.launch("importer", "import", dump, TRACEKB_LEASE_SECONDS="300") as importer,
    ):
        until(lambda: database.one(STORED) == len(THREADS) and not database.one(UNGROUPED))
        with cluster.write_lock():  # a level start, however busy the machine is
            database.rows("UPDATE triage_vector SET claimed_until = NULL")
            until(lambda: cluster.at_write_lock() >= set(WORKERS))
        assert importer.succeeds()
    assert dict(database.rows("SELECT worker, count(*) FROM saves GROUP BY 1")).keys() == {*WORKERS}
    undisturbed.must_match(database, *cluster.webs)


def test_two_web_nodes_find_a_new_issue_within_five_seconds(cluster, few):
    upload(cluster.webs[0], few)
    start = time.monotonic()
    until(lambda: all(finds(web, 3) for web in cluster.webs))
    crowding = max(1, os.getloadavg()[0] / os.cpu_count())
    assert time.monotonic() - start < 5 * crowding
    until(lambda: cluster.database.is_settled(3))


def test_beat_has_a_worker_sync_a_repository_again_when_that_is_due(cluster):
    tool, count = cluster.github.add_repository("acme/tool"), "SELECT count(*) FROM triage_thread"
    tool.add_issue("How do I start it?")
    job = cluster.webs[0].call("/api/manage/syncs", {"repository": "acme/tool"})["id"]
    until(lambda: job_column(cluster, job, "state") == "done")
    assert cluster.database.one(count) == 1
    tool.add_issue("How do I stop it?")
    cluster.database.rows(
        "UPDATE triage_job SET finished_at = now() - interval '1 day';"
        "UPDATE triage_repository SET synced_at = now() - interval '1 day'"
    )
    until(lambda: cluster.database.one(count) == 2 and not cluster.database.one(UNFINISHED))


def test_no_node_misses_a_change_that_began_first_and_would_commit_last(cluster, tmp_path):
    slow, quick = (write_dump(tmp_path / f"{n}.jsonl", [THREADS[n]]) for n in (0, 1))
    is_slow = "current_setting('application_name') = 'slow'"
    with ExitStack() as importers:
        with cluster.gate("INSERT", "triage_change", is_slow):
            first = importers.enter_context(cluster.launch("slow", "import", slow))
            until(lambda: cluster.at_gate() == {"slow"})
            second = importers.enter_context(cluster.launch("quick", "import", quick))
            until(lambda: "quick" in cluster.at_write_lock() or finds(cluster.webs[0], 2))
        assert first.succeeds() and second.succeeds()
    until(lambda: all(finds(web, number) for web in cluster.webs for number in (1, 2)))


def test_two_imports_of_one_repository_at_once(cluster, dump, undisturbed):
    with ExitStack() as importers:
        with cluster.gate(*STORING_THE_LAST):
            with cluster.write_lock():
                both = [importers.enter_context(cluster.launch(n, "import", dump)) for n in "ab"]
                until(lambda: cluster.at_write_lock() >= {"a", "b"})
            until(lambda: cluster.at_gate() | cluster.at_write_lock() >= {"a", "b"})
            assert cluster.database.one(STORED) < len(THREADS)
        assert all(importer.succeeds() for importer in both)
    undisturbed.must_match(cluster.database, *cluster.webs)


def test_workers_killed_in_mid_import_and_in_mid_batch(cluster, dump, undisturbed):
    cluster.stop("embedder")
    with cluster.gate(*STORING_THE_LAST):
        job = upload(cluster.webs[0], dump)
        until(lambda: cluster.at_gate() == {"worker"})
        assert 0 < cluster.database.one(STORED) < len(THREADS)
        cluster.programs["worker"].kill_9()
        cluster.abandon_gated()
    with cluster.gate(*SAVING_VECTORS):
        cluster.start("embedder")
        until(lambda: cluster.at_gate() == {"embedder"})
        cluster.programs["embedder"].kill_9()
        cluster.abandon_gated()
    assert cluster.database.one(CLAIMED) > 0
    cluster.start("worker")
    undisturbed.must_match(cluster.database, *cluster.webs)
    assert job_column(cluster, job, "attempt") > 1


def test_a_long_job_leaves_embedding_running_and_is_handed_back_on_a_stop(cluster, few):
    cluster.stop("embedder")
    upload(cluster.webs[0], few)
    until(lambda: cluster.database.is_settled(3))
    stalled = cluster.folder / "stalled.jsonl"
    os.mkfifo(stalled)
    job = cluster.database.one(
        "UPDATE triage_job SET kind = 'files', state = 'queued', due_at = now(), source = "
        f"jsonb_build_object('paths', ARRAY['{stalled}'], 'host', '{os.uname().nodename}') "
        "RETURNING id"
    )
    with stalled.open("wb"):  # opens once the worker reads it, and then keeps the worker waiting
        cluster.database.rows("UPDATE triage_vector SET data = NULL, claimed_until = NULL")
        until(lambda: not cluster.database.one(UNEMBEDDED))
        assert job_column(cluster, job, "state") == "running"
        cluster.stop("worker")
    assert job_column(cluster, job, "state") == "queued"
    cluster.empty()


def test_redis_flushed_with_a_job_in_its_queue(cluster, dump, undisturbed):
    with cluster.workers_paused():
        job = upload(cluster.webs[0], dump)
        until(lambda: cluster.queues.llen("jobs"))
        assert job_column(cluster, job, "state") == "queued"
        cluster.queues.flushall()
    undisturbed.must_match(cluster.database, *cluster.webs)


def test_a_worker_that_ends_a_batch_while_redis_is_down_listens_again(cluster, few):
    cluster.stop("worker")
    with ExitStack() as stack:
        stack.enter_context(cluster.launch("importer", "import", few))
        with ExitStack() as outage:
            with cluster.gate(*SAVING_VECTORS):
                until(cluster.at_gate)
                outage.enter_context(cluster.redis.down())
            until(lambda: "Couldn't ack" in cluster.programs["embedder"].output)
    cluster.database.rows("UPDATE triage_vector SET data = NULL, claimed_until = NULL")
    until(lambda: not cluster.database.one(UNEMBEDDED))


def test_redis_down_then_silent_in_mid_batch_then_silent_for_an_import(
    cluster, few, dump, undisturbed, tmp_path
):
    web, database = cluster.webs[0], cluster.database
    upload(web, few)
    until(lambda: database.is_settled(3) and finds(web, 3))
    with ExitStack() as silence:
        with cluster.gate(*SAVING_VECTORS):
            with cluster.redis.down():
                job = upload(web, write_dump(tmp_path / "most.jsonl", THREADS[:-1]))
                assert finds(web, 3) and "Start Redis" in status(web)
                assert job_column(cluster, job, "state") == "queued"
            until(cluster.at_gate)
            silence.enter_context(cluster.redis.silent())
            waiting = database.one(CLAIMED)
        assert finds(web, 3) and "Start Redis" in status(web) and waiting
    until(lambda: database.is_settled(len(THREADS) - 1))
    until(lambda: cluster.queues.info()["blocked_clients"] == 3)  # all idle, and no message left
    with ExitStack() as stack:
        with cluster.redis.silent():
            importer = stack.enter_context(cluster.launch("importer", "import", dump))
            until(lambda: "Redis does not answer" in importer.output)
            until(lambda: database.one(STORED) == len(THREADS))
            assert database.one(UNEMBEDDED) == 1
        assert importer.succeeds()
    undisturbed.must_match(database, *cluster.webs)


def test_postgres_restarted_in_mid_import_and_crashed_in_mid_batch(cluster, dump, undisturbed):
    with ExitStack() as stack:
        with cluster.gate(*STORING_THE_LAST):
            importer = stack.enter_context(cluster.launch("importer", "import", dump))
            until(lambda: cluster.at_gate() == {"importer"})
            cluster.postgres.stop()
            with pytest.raises(OSError, match="503"):
                cluster.webs[0].call("/healthz")
            cluster.postgres.start()
        with cluster.gate(*SAVING_VECTORS):
            until(cluster.at_gate)
            assert cluster.database.one(CLAIMED) > 0
            cluster.postgres.stop(signal.SIGQUIT)
            cluster.postgres.start()
        assert importer.succeeds()
    undisturbed.must_match(cluster.database, *cluster.webs)


def test_every_task_delivered_twice(cluster, dump, undisturbed):
    def deliver_twice(queue):
        until(lambda: cluster.queues.llen(queue))
        cluster.queues.lpush(queue, *cluster.queues.lrange(queue, 0, -1))

    with cluster.workers_paused():
        job = upload(cluster.webs[0], dump)
        deliver_twice("jobs")
    until(lambda: job_column(cluster, job, "state") == "done")
    assert job_column(cluster, job, "report")["added"] == len(THREADS)
    cluster.empty()
    with ExitStack() as stack:
        with cluster.workers_paused():
            importer = stack.enter_context(cluster.launch("importer", "import", dump))
            deliver_twice("embedding")
            deliver_twice("clustering")
        assert importer.succeeds()
    undisturbed.must_match(cluster.database, *cluster.webs)


def test_a_new_model_takes_over_once_it_has_embedded_everything(cluster, few, tmp_path):
    from sentence_transformers import SentenceTransformer

    model = str(tmp_path / "one-layer")
    SentenceTransformer(DEFAULT_MODEL, config_kwargs={"num_hidden_layers": 1}).save(model)
    upload(cluster.webs[0], few)
    until(lambda: cluster.database.is_settled(3))
    until(lambda: all("3 vectors, exact, up to date" in status(web) for web in cluster.webs))
    until(lambda: finds(cluster.webs[0], 3))
    before = cluster.webs[0].search(LOGS[0])
    with ExitStack() as stack:
        with cluster.gate(*SAVING_VECTORS):
            importer = cluster.launch("importer", "import", few, TRACEKB_MODEL=model)
            stack.enter_context(importer)
            until(cluster.at_gate)
            assert re.search(f"{DEFAULT_MODEL} on .*; moving to {model}", status(cluster.webs[0]))
            assert cluster.webs[0].search(LOGS[0]) == before
        assert importer.succeeds()
    until(lambda: all(f"{model} on" in status(web) and finds(web, 3) for web in cluster.webs))
    texts = [
        text for (text,) in cluster.database.rows("SELECT text FROM triage_digest ORDER BY id")
    ]
    _, vectors = cluster.database.vectors()
    assert (vectors * Encoder(model).encode(texts)).sum(axis=1).min() >= 0.999


def test_a_backup_restores_to_the_same_base(cluster, dump, undisturbed, tmp_path):
    upload(cluster.webs[0], dump)
    until(cluster.database.is_settled)
    backup, url = tmp_path / "backup", cluster.postgres.url()
    subprocess.run([program("pg_dump"), "--format=custom", f"--file={backup}", url], check=True)
    cluster.empty()
    cluster.stop("web", "web2", "beat", *WORKERS)
    with cluster.postgres.connect("postgres") as connection:
        connection.execute("DROP DATABASE tracekb WITH (FORCE)")
        connection.execute("CREATE DATABASE tracekb")
    subprocess.run([program("pg_restore"), f"--dbname={url}", backup], check=True)
    cluster.start("web")
    undisturbed.must_match(cluster.database, cluster.programs["web"].server(cluster.token))
