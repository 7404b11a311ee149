import pytest

from tests.deployment.cluster import Cluster
from tests.deployment.outcome import THREADS, Database, Outcome
from tests.deployment.programs import Program
from tests.processes import tracekb, write_dump


@pytest.fixture(scope="package")
def dump(tmp_path_factory):
    return write_dump(tmp_path_factory.mktemp("dump") / "issues.jsonl", THREADS)


@pytest.fixture(scope="package")
def undisturbed(dump, tmp_path_factory):
    """On SQLite, so that every run on PostgreSQL also shows that the two agree."""
    data = tmp_path_factory.mktemp("undisturbed")
    assert tracekb(data, "import", dump).returncode == 0
    with Program(data, data / "log", "serve", "--port", 0) as serve:
        server = serve.server(tracekb(data, "token").stdout.strip())
        return Outcome.of(Database.in_folder(data), server)


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.set_up()
        yield cluster


@pytest.fixture
def cluster(shared_cluster, request):
    failed_before = request.session.testsfailed
    shared_cluster.start_all()
    shared_cluster.empty()
    yield shared_cluster
    if request.session.testsfailed > failed_before:  # one stuck process must not fail the rest
        shared_cluster.discard_programs()
