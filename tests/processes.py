"""Runs the real `tracekb` command."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from triage.dumps import write_export

COMMAND = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def environment(data, **variables):
    return os.environ | {"TRACEKB_DATA_DIR": str(data)} | variables


def tracekb(data, *arguments, stdin="", **variables):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(data, **variables),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=180,
    )


def write_dump(path, threads):
    with path.open("wb") as stream:
        write_export(threads, stream)
    return path


def wait_for(condition, seconds=90):
    """Returns the first true value. Refused connections count as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except OSError:
            pass
        time.sleep(0.1)
    raise AssertionError(f"Still not so after {seconds} s")


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    url: str = ""
    token: str = ""

    def call(self, path, body=None):
        headers = {"Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers)
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.load(response)

    def search(self, text, **options):
        return self.call("/api/search", {"text": text, **options})

    @property
    def admin_password(self):
        return re.search(r"only once: (\S+)", self.log.read_text())[1]


@contextmanager
def serving(data, *arguments, **variables):
    data.mkdir(exist_ok=True)
    log = data.parent / f"{data.name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0", *arguments],
            env=environment(data, **variables),
            stdout=output,
            stderr=output,
        )
    try:
        server = Server(process, log)
        server.url = wait_for(lambda: re.search(r"is at (\S+),", log.read_text()))[1]
        wait_for(lambda: server.call("/healthz"))
        yield server
    finally:
        process.terminate()
        process.wait()
