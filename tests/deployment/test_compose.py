"""What the Compose files promise. test_cluster.py runs their commands."""

import re

import pytest

from kb.cli import tracekb as cli
from tests.deployment import compose
from triage.jobs.presence import QUEUES

GPU = "docker-compose.gpu.yml"


def test_there_is_no_password_until_one_is_chosen():
    outcome = compose.configure()
    assert outcome.returncode and "POSTGRES_PASSWORD" in outcome.stderr


@pytest.mark.parametrize("files", [(), (GPU,)])
def test_all_services_are_checked_and_only_the_web_is_published(files):
    services = compose.services(*files)
    assert services.keys() >= {"web", "worker", "beat", "postgres", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    published = {name: one["ports"] for name, one in services.items() if "ports" in one}
    assert list(published) == ["web"] and published["web"][0]["host_ip"] == "127.0.0.1"
    assert services["postgres"]["volumes"][0]["type"] == "volume"


def test_the_gpu_variant_gives_the_card_the_embedding_and_leaves_no_queue_out():
    services = compose.services(GPU)

    def queues(name):
        _, command, *arguments = services[name]["command"]
        return cli.get_command(None, command).make_context(command, arguments).params["queues"]

    assert queues("gpu-worker") == ["embedding"]
    assert sorted(queues("gpu-worker") + queues("worker")) == sorted(QUEUES)
    [device] = services["gpu-worker"]["deploy"]["resources"]["reservations"]["devices"]
    assert device["capabilities"] == ["gpu"]


def test_the_image_does_not_run_as_root():
    last_stage = (compose.ROOT / "Dockerfile").read_text().rpartition("FROM ")[2]
    assert re.findall("^USER (.+)", last_stage, re.MULTILINE) == ["tracekb"]
