import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import TextIO

import click

from triage.commands.client import ask
from triage.commands.display import show
from triage.commands.logs import Tail

INTERRUPTED = (130, 143)  # by Ctrl+C or `kill`, which is no failure to look up
DRAIN_SECONDS = 0.5  # a daemon that the command left behind can hold its output open for ever


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("arguments", metavar="-- COMMAND...", nargs=-1, required=True)
def command(arguments: tuple[str, ...]) -> int:
    """Run a command, and look its failure up if it fails.

    Output and exit status pass through. What tracekb finds goes to standard error.
    """
    tail = Tail()
    code = _run(arguments, tail)
    status = 128 - code if code < 0 else code
    if status and status not in INTERRUPTED:
        ending = f"\nProcess finished with exit code {code}\n" if code < 0 or code > 128 else ""
        try:
            reply = ask(f"{tail.text()}{ending}".strip() or f"exit status {status}", limit=3)
            click.echo(err=True)
            show(reply, err=True)
        except Exception as error:  # the command's own status matters more than the lookup
            click.echo(f"tracekb: {error}", err=True)
    return status


def _run(arguments: tuple[str, ...], tail: Tail) -> int:
    (out, child_out), (err, child_err) = _channel(sys.stdout), _channel(sys.stderr)
    try:
        child = subprocess.Popen(arguments, stdout=child_out, stderr=child_err)
    except OSError as error:
        click.echo(f"tracekb: Cannot run {arguments[0]}: {error.strerror}", err=True)
        sys.exit(127 if isinstance(error, FileNotFoundError) else 126)
    finally:
        os.close(child_out)
        os.close(child_err)
    copiers = [_Copier(out, sys.stdout, tail), _Copier(err, sys.stderr, tail)]
    interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal tells the child too
    terminate = signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    code = child.wait()
    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, terminate)
    for copier in copiers:
        copier.finish()
    return code


def _channel(target: TextIO) -> tuple[int, int]:
    """A terminal where the real output is one, so that colours and progress bars stay."""
    if not target.isatty() or sys.platform == "win32":
        return os.pipe()
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, termios.tcgetwinsize(target))
    return ours, theirs


class _Copier(threading.Thread):
    _adding = threading.Lock()

    def __init__(self, source: int, target: TextIO, tail: Tail) -> None:
        super().__init__(daemon=True)
        self._source, self._target_fd, self._tail = source, target.fileno(), tail
        self._is_writing = False
        self.start()

    def run(self) -> None:
        # A closed terminal ends with an error where a pipe ends with nothing.
        with suppress(OSError):
            while chunk := os.read(self._source, 2**16):
                with self._adding:
                    self._tail.add(chunk)
                self._is_writing = True
                while chunk:
                    chunk = chunk[os.write(self._target_fd, chunk) :]
                self._is_writing = False
        os.close(self._source)

    def finish(self) -> None:
        self.join(DRAIN_SECONDS)
        while self.is_alive() and self._is_writing:
            self.join(DRAIN_SECONDS)
