import json
import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.request import urlopen

import pytest

from kb.cli import COMMANDS
from tests.processes import COMMAND, environment, serving, tracekb, write_dump
from tests.threads import solved, thread, traceback

ROOT = Path(__file__).parent.parent.parent
LOG = traceback("ValueError: ledger is out of balance", "main", "verify")
STEERING = "\x1b]0;pwned\x07\x9b2J"


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    fix = f"Upgrade it: run `pip install -U ledgerly` and try again.{STEERING}"
    threads = [thread(1, LOG, title=f"Unbalanced{STEERING}", comments=solved(fix), is_private=True)]
    (folder / "dump").mkdir()
    write_dump(folder / "dump" / "threads.jsonl", threads)
    (folder / "dump" / "notes.txt").write_text("Milk, eggs and flour.\n")
    return folder / "data", tracekb(folder / "data", "import", folder / "dump")


@pytest.fixture(scope="module")
def data(imported):
    return imported[0]


@pytest.fixture(scope="module")
def server(data):
    with serving(data) as server:
        yield server


def test_import_returns_when_all_is_done_and_reports_what_it_skipped(imported):
    data, done = imported
    assert (done.returncode, done.stdout) == (0, "1 added, 0 updated, 0 unchanged, 1 skipped\n")
    assert "notes.txt" in done.stderr
    counts = json.loads(tracekb(data, "stats", "--json").stdout)
    assert [counts[name] for name in ("issues", "comments", "embedded", "groups")] == [1, 2, 1, 1]


def test_search_opens_the_base_when_the_recorded_server_is_gone(data):
    (data / "server.json").write_text('{"url": "http://127.0.0.1:9", "token": "old"}')
    reply = json.loads(tracekb(data, "search", "--json", stdin=LOG, HF_HUB_OFFLINE="1").stdout)
    assert reply["results"][0]["issue"] == "acme/ledgerly#1"


def test_search_prints_cause_answer_and_link_but_no_control_characters(data, server):
    printed = tracekb(data, "search", stdin=LOG).stdout
    assert printed.startswith("ValueError: ledger is out of balance")
    assert "pip install -U ledgerly" in printed
    assert "issues/1#issuecomment-1001" in printed
    assert not re.search("[\x07\x1b\x9b]", printed)


def test_search_prints_to_an_output_with_a_narrow_encoding(data, server):
    variables = environment(data, PYTHONIOENCODING="cp1252")
    done = subprocess.run(
        [*COMMAND, "search"], env=variables, input=LOG.encode(), capture_output=True
    )
    assert b"pip install -U ledgerly" in done.stdout


def test_search_reads_a_log_saved_by_powershell(data, server, tmp_path):
    (tmp_path / "crash.log").write_bytes(LOG.replace("\n", "\r\n").encode("utf-16"))
    assert "Seen before" in tracekb(data, "search", tmp_path / "crash.log").stdout


def test_a_token_opens_a_private_repository_to_another_machine(data, server, tmp_path):
    remote = {"TRACEKB_URL": server.url, "stdin": LOG}
    assert "Not seen before" in tracekb(tmp_path, "search", **remote).stdout
    assert "TRACEKB_TOKEN" in tracekb(tmp_path, "search", TRACEKB_TOKEN="x", **remote).stderr
    token = tracekb(data, "token").stdout.strip()
    assert "Seen before" in tracekb(tmp_path, "search", TRACEKB_TOKEN=token, **remote).stdout


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_in_a_terminal_follows_no_color(data, server, tmp_path, no_color, is_coloured):
    (tmp_path / "log").write_text(LOG)
    in_terminal = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]
    done = subprocess.run(
        [*in_terminal, *COMMAND, "search", tmp_path / "log"],
        env=environment(data, NO_COLOR=no_color),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert b"Seen before" in done.stdout
    assert (b"\x1b[" in done.stdout) == is_coloured


def test_run_passes_output_and_status_through_and_looks_the_failure_up(data, server):
    program = f"import sys; print('working'); sys.stderr.write({LOG!r}); sys.exit(3)"
    done = tracekb(data, "run", "--", sys.executable, "-c", program)
    assert (done.returncode, done.stdout) == (3, "working\n")
    assert done.stderr.startswith(LOG)
    assert "pip install -U ledgerly" in done.stderr


def test_run_adds_nothing_to_a_success(data):
    done = tracekb(data, "run", "--", sys.executable, "-c", "print(input())", stdin="hello")
    assert (done.returncode, done.stdout, done.stderr) == (0, "hello\n", "")


def test_run_names_the_signal_that_killed_the_command(data, server):
    done = tracekb(data, "run", "--", sys.executable, "-c", "import os; os.kill(os.getpid(), 9)")
    assert (done.returncode, "SIGKILL" in done.stderr) == (137, True)


def test_the_admins_password_is_shown_once_and_can_be_reset(data, server):
    def signs_in(password):
        code = f"from django.contrib.auth import authenticate as a; print(a(username='admin', password={password!r}))"
        return tracekb(data, "shell", "-v0", "-c", code).stdout == "admin\n"

    assert signs_in(server.admin_password)
    assert signs_in(tracekb(data, "password").stdout.strip())
    assert not signs_in(server.admin_password)


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["imprt"], {}, "No such command"),
        (["import", "no-such-file"], {}, "does not exist"),
        (["import", ".", "--repository", "acme"], {}, "OWNER/NAME"),
        (["search"], {}, "empty"),
        (["run", "no-such-program"], {}, "Cannot run"),
        (["password", "nobody"], {}, "no user named"),
        (["stats"], {"TRACEKB_PUBLIC": "maybe"}, "TRACEKB_PUBLIC"),
        (["stats"], {"TRACEKB_DATABASE_URL": "mysql://db"}, "TRACEKB_DATABASE_URL"),
        (["stats"], {"TRACEKB_DATABASE_URL": "postgres://db:port/x"}, "TRACEKB_DATABASE_URL"),
        (["stats"], {"TRACEKB_DATABASE_URL": "postgres://127.0.0.1:9/x"}, "database"),
    ],
)
def test_a_mistake_gets_one_clear_line(data, arguments, variables, cause):
    done = tracekb(data, *arguments, **variables)
    [line] = done.stderr.splitlines()
    assert (cause in line, done.returncode > 0) == (True, True)


def test_a_port_in_use_gets_one_clear_line(data, server):
    done = tracekb(data, "serve", "--port", server.url.rpartition(":")[2])
    assert done.stderr.startswith("tracekb: Cannot listen")


def test_every_command_and_setting_is_in_the_docs():
    names = re.findall(r'"(TRACEKB_\w+)"', (ROOT / "kb/settings.py").read_text())
    assert [n for n in names if f"`{n}`" not in (ROOT / "docs/settings.md").read_text()] == []
    assert [c for c in COMMANDS if f"`tracekb {c}" not in (ROOT / "docs/api.md").read_text()] == []


def test_only_staff_may_send_a_large_request(data, server):
    def post(token, body):
        link = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
        headers = {"Authorization": f"Bearer {token}", "Content-Length": str(70 * 2**20)}
        link.request("POST", "/api/search", body, headers)
        return link.getresponse().read().decode()

    assert "exceeds max_body" in post("tkb_made_up", b"")
    assert "This paste is over" in post(tracekb(data, "token").stdout.strip(), bytes(70 * 2**20))


def test_a_first_start_without_the_hub_searches_by_keywords_and_says_why(tmp_path):
    offline = {"HF_HOME": str(tmp_path / "no-models"), "HF_ENDPOINT": "http://127.0.0.1:9"}
    with serving(tmp_path / "data", **offline) as server:
        assert server.search("RuntimeError: CUDA out of memory.")["results"]
        assert "could not be downloaded" in urlopen(server.url).read().decode()
        assert "Retrying" not in server.log.read_text()
