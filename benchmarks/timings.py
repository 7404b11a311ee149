"""The measurements of benchmarks/speed.py."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path

import httpx
import psutil
from more_itertools import chunked

from benchmarks.inputs import long_log, new_threads
from tests.github.server import FakeGitHub
from tests.processes import COMMAND, Server, environment, serving, tracekb, wait_for, write_dump
from triage.records import Thread

LOAD_SECONDS = 60
SEARCHES_A_TURN = 200


def show(what: str, value: float, unit: str) -> None:
    print(f"{what:62}{value:10,.{2 if value < 10 else 1}f} {unit}", flush=True)


def seconds(action: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def show_spread(what: str, times: Iterable[float]) -> None:
    cuts = statistics.quantiles(times, n=20)
    show(f"{what}, median", cuts[9] * 1000, "ms")
    show(f"{what}, p95", cuts[18] * 1000, "ms")


def memory(pid: int) -> float:
    """Of a process and its children, with shared pages counted once."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            total += process.memory_full_info().pss
    return total / 2**20


def succeed(data: Path, *arguments: object, **options: str) -> str:
    done = tracekb(data, *arguments, **options)
    done.check_returncode()
    return str(done.stdout)


def time_import(data: Path, paths: Sequence[Path]) -> None:
    for what in ("import", "import again"):
        started, peak = time.perf_counter(), 0.0
        process = subprocess.Popen([*COMMAND, "import", *paths], env=environment(data))
        while process.poll() is None:
            peak = max(peak, memory(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
        show(what, time.perf_counter() - started, "s")
        show(f"{what}, peak memory", peak, "MB")


@contextmanager
def restarted(data: Path, pastes: Sequence[str]) -> Iterator[Server]:
    started = time.perf_counter()
    with serving(data) as server:
        server.search(pastes[0])
        show("restart, until the first answer with the model", time.perf_counter() - started, "s")
        yield server


def time_search(server: Server, _data: Path, pastes: Sequence[str]) -> None:
    show_spread("API search", [seconds(server.search, paste) for paste in pastes])
    lines = [paste.strip().splitlines()[-1][:200] for paste in pastes[:200]]
    show_spread("API search for one line", [seconds(server.search, line) for line in lines])
    logs = [long_log(paste, 2) for paste in pastes[:20]]
    show_spread("API search for a 2 MB log", [seconds(server.search, log) for log in logs])


def time_clients(server: Server, _data: Path, pastes: Sequence[str]) -> None:
    """One client and eight take turns at the same pastes, as the machine's speed drifts.

    A failed request raises, and so ends the benchmark.
    """
    taken, searches = {1: 0.0, 8: 0.0}, 0
    turns = chunked(cycle(pastes), SEARCHES_A_TURN)
    while taken[8] < LOAD_SECONDS:
        turn = next(turns)
        searches += len(turn)
        for clients in taken:
            with ThreadPoolExecutor(clients) as pool:
                started = time.perf_counter()
                list(pool.map(server.search, turn))
                taken[clients] += time.perf_counter() - started
    for clients, duration in taken.items():
        show(f"{clients} at once", searches / duration, "searches/s")


def time_pages(server: Server, _data: Path, pastes: Sequence[str]) -> None:
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as web:

        def first_link(page: str, prefix: str) -> str:
            return re.findall(rf'href="({prefix}[^"#?]+)', web.get(page).text)[0]

        largest_type = first_link("/types", "/types/")
        largest_group = first_link(largest_type, "/groups/")
        pages = {
            "home": "/",
            "overview": "/types",
            "largest type": largest_type,
            "its largest group": largest_group,
            "thread": first_link(largest_group, "/threads/"),
            "work list": "/worklist",
        }
        for what, page in pages.items():
            times = [seconds(lambda p=page: web.get(p).raise_for_status()) for _ in range(9)]
            show(f"page: {what}, median", statistics.median(times) * 1000, "ms")
        form = {"csrfmiddlewaretoken": web.cookies["tracekb_csrf"]}

        def submit(paste: str) -> None:
            web.post("/search", data=form | {"text": paste}).raise_for_status()

        show_spread("page: results", [seconds(submit, paste) for paste in pastes[:200]])


def time_terminal(_server: Server, data: Path, pastes: Sequence[str]) -> None:
    failing = [sys.executable, "-c", "import no_such_module"]
    commands = {
        "--help": lambda: succeed(data, "--help"),
        "stats": lambda: succeed(data, "stats"),
        "search": lambda: succeed(data, "search", stdin=pastes[1]),
        "run": lambda: tracekb(data, "run", "--", *failing),
    }
    for what, command in commands.items():
        show(f"tracekb {what}, median", statistics.median(seconds(command) for _ in range(5)), "s")


def upload(server: Server, data: Path, files: Sequence[Path]) -> Callable[[], bool]:
    """Returns a way to ask whether all of it is searchable and clustered."""
    token = {"Authorization": f"Bearer {succeed(data, 'token').strip()}"}
    api = httpx.Client(base_url=f"{server.url}/api/manage", headers=token, trust_env=False)
    parts = [("files", (file.name, file.read_bytes())) for file in files]
    job = api.post("/uploads", files=parts, timeout=60).raise_for_status().json()["id"]

    def is_finished() -> bool:
        progress = api.get(f"/jobs/{job}", timeout=60).json()
        return progress["state"] == "done" and all(one["is_finished"] for one in progress["stages"])

    return is_finished


def wait_until_found(server: Server, thread: Thread) -> None:
    def is_first_and_grouped() -> bool:
        results = server.search(thread.body, repositories=[thread.repository])["results"]
        return any(result["issue"] == thread.name and result["group"] for result in results)

    wait_for(is_first_and_grouped)


def time_additions(server: Server, data: Path, _pastes: Sequence[str]) -> None:
    dump = data.parent / f"{data.name}-new.jsonl"
    ways = {
        "command": lambda: succeed(data, "import", dump),
        "upload": lambda: upload(server, data, [dump]),
    }
    for way, send in ways.items():
        threads = new_threads(10)
        write_dump(dump, threads)
        taken = seconds(send) + seconds(wait_until_found, server, threads[-1])
        show(f"ten new issues by {way}, until found and grouped", taken, "s")
    for count in (10, 1000):
        with FakeGitHub(token="local") as github:
            threads = new_threads(count)
            remote = github.add_repository(threads[0].repository)
            for thread in threads:
                remote.add_issue(thread.title, thread.body, [one.body for one in thread.comments])
            local = {"TRACEKB_GITHUB_URL": github.url, "TRACEKB_GITHUB_TOKEN": "local"}
            taken = seconds(lambda t=threads, e=local: succeed(data, "sync", t[0].repository, **e))
            show(f"sync of {count} issues from a local server", taken, "s")
    show("export", seconds(succeed, data, "export", dump), "s")
    dump.unlink()


def time_search_during_upload(
    server: Server, data: Path, corpus: Path, pastes: Sequence[str]
) -> None:
    started = time.perf_counter()
    is_finished = upload(server, data, sorted(corpus.iterdir()))
    wait_for(
        lambda: any(
            not r["issue"].startswith("samples/") for r in server.search("error")["results"]
        )
    )
    show("upload of the corpus, until the first results", time.perf_counter() - started, "s")
    times = []
    for paste in cycle(pastes):
        times.append(seconds(server.search, paste))
        time.sleep(0.2)
        if len(times) % 10 == 0 and is_finished():
            break
    show("upload of the corpus, until all is done", time.perf_counter() - started, "s")
    show_spread("API search during it", times)
