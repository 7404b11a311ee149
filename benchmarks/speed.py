"""Times each feature through each interface, on real processes and a base made from CORPUS.

    python -m benchmarks.speed CORPUS QUERIES.jsonl [--copies 10] [--only import search ...]

CORPUS is a folder of REST issues as .jsonl.gz, and each line of QUERIES has a `text`.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from benchmarks import timings
from benchmarks.inputs import varied_copies
from tests.processes import serving

SERVED = {
    "search": timings.time_search,
    "clients": timings.time_clients,
    "pages": timings.time_pages,
    "terminal": timings.time_terminal,
    "additions": timings.time_additions,
}
PARTS = ["import", *SERVED, "busy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="of the corpus, each one varied")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--data", type=Path, help="keep the base here, or use the one there")
    arguments = parser.parse_args()
    pastes = [
        json.loads(line)["text"] for line in arguments.queries.read_text("utf-8").splitlines()
    ]

    # Repositories that the benchmark syncs stay enrolled, and must never be looked for on GitHub.
    os.environ["TRACEKB_GITHUB_URL"] = "http://127.0.0.1:9"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        data = arguments.data or scratch / "data"
        if "import" in arguments.only:
            copies = varied_copies(arguments.corpus, arguments.copies - 1, scratch)
            timings.time_import(data, [arguments.corpus, *copies])
        if parts := [part for part in SERVED if part in arguments.only]:
            with timings.restarted(data, pastes) as server:
                for part in parts:
                    SERVED[part](server, data, pastes)
                timings.show("server's memory", timings.memory(server.process.pid), "MB")
        if "busy" in arguments.only:
            with serving(scratch / "busy") as server:
                timings.time_search_during_upload(
                    server, scratch / "busy", arguments.corpus, pastes
                )


if __name__ == "__main__":
    main()
