"""docker-compose.yml as Docker Compose understands it. This needs no Docker engine."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.deployment.servers import missing

ROOT = Path(__file__).parents[2]


def configure(*files, **variables):
    options = [part for file in ("docker-compose.yml", *files) for part in ("--file", file)]
    command = [*_compose(), "--env-file", os.devnull, *options, "config", "--format", "json"]
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return subprocess.run(
        command, cwd=ROOT, env=inherited | variables, capture_output=True, text=True
    )


def services(*files, password="chosen"):
    outcome = configure(*files, POSTGRES_PASSWORD=password)
    assert outcome.returncode == 0, outcome.stderr
    return json.loads(outcome.stdout)["services"]


def _compose():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            version = subprocess.run([*command, "version"], capture_output=True)
            if version.returncode == 0:
                return command
    return missing("docker compose")
