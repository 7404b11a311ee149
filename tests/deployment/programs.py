"""`tracekb` processes that a test starts, pauses and kills."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress

from tests.deployment.outcome import PATIENCE, until
from tests.processes import COMMAND, Server, environment

SETTINGS = {"TRACEKB_LEASE_SECONDS": "4", "TRACEKB_SEARCHES_PER_MINUTE": "100000"}


class Program:
    """Leads a process group, so that none of its children outlives the test."""

    def __init__(self, data, log, *arguments, **variables):
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*COMMAND, *map(str, arguments)],
                env=environment(data, **SETTINGS | variables),
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.signal_all(signal.SIGKILL)
        self.process.wait()
        print(f"--- {self.log.name}\n{self.output[-3000:]}")

    @property
    def output(self):
        return self.log.read_text()

    def server(self, token):
        url = until(lambda: re.search(r"is at (\S+),", self.output))[1]
        return Server(self.process, self.log, url, token)

    def succeeds(self):
        return self.process.wait(PATIENCE) == 0

    def kill_9(self):
        """Only the process itself: its children have to notice."""
        assert self.process.poll() is None, self.output
        self.process.kill()
        self.process.wait()

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    @contextmanager
    def paused(self):
        self.signal_all(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal_all(signal.SIGCONT)
