import bz2
import gzip
import lzma
import tracemalloc
from pathlib import Path

import pytest

from tests.dumps.examples import (
    TEXT_THREAD,
    Pipe,
    database,
    issue,
    lines,
    numbers,
    only,
    read,
    reports,
    table,
    tarred,
    zipped,
)
from triage.dumps import dump_files, files, read_dump

ISSUES = lines(issue(1), issue(2)).encode()
TABLE = table(
    ["html_url", "title", "body"], [issue()[key] for key in ("html_url", "title", "body")]
)
PACKED = {
    "gz": gzip.compress(ISSUES),
    "bz2": bz2.compress(ISSUES, 1),
    "xz": lzma.compress(ISSUES),
    "zip": zipped({"a.json": ISSUES, "__MACOSX/._a.json": b"\0\5", "folder/": b""}),
    "tar.gz": gzip.compress(tarred({"a.json": ISSUES, "x.git/HEAD": b"ref"})),
    "nested": zipped({"a.tar.gz": gzip.compress(tarred({"a.json.gz": gzip.compress(ISSUES)}))}),
}


@pytest.mark.parametrize(
    "content", [ISSUES.decode(), TABLE, TEXT_THREAD], ids=["json", "csv", "text"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_windows_files_give_the_same_records(content, encoding):
    records = read(content.replace("\n", "\r\n").encode(encoding))
    assert records == read(content)
    assert records[0].title == "Crash in café"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_far_into_a_file_is_read_right(encoding):
    plain = [[issue(number)["html_url"], "Crash", "x" * 10_000] for number in range(1, 400)]
    content = table(["html_url", "title", "body"], *plain, [issue(400)["html_url"], "Café", ""])
    assert read(content.encode(encoding))[-1].title == "Café"


def test_a_file_cut_within_a_character_is_still_utf_8():
    assert read(ISSUES + '{"title": "é'.encode()[:-1])[:2] == read(ISSUES)


@pytest.mark.parametrize("kind", PACKED)
def test_packed_files_give_the_same_records(kind):
    assert read(PACKED[kind]) == read(ISSUES)


@pytest.mark.parametrize(
    "content", [ISSUES, database(), *PACKED.values()], ids=["plain", "sqlite", *PACKED]
)
def test_reads_from_a_pipe(content):
    assert list(read_dump(Pipe(content), "-")) == read(content)


def test_a_report_names_the_file_within_the_archive():
    assert only(zipped({"a/b.json": b"{]"}), "all.zip").file == "all.zip/a/b.json"


def test_an_archive_writes_nothing_to_the_paths_that_it_names(tmp_path):
    assert numbers(read(tarred({str(tmp_path / "a.json"): ISSUES}))) == [1, 2]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: gzip.compress(tarred({"a": data}))])
def test_a_cut_off_download_keeps_its_good_records(pack):
    content = pack(lines(*map(issue, range(1, 3000))).encode())
    records = read(content[: len(content) // 2])
    assert len(numbers(records)) > 1000
    assert "cut off" in reports(records)[-1]


def test_deep_nesting_is_refused():
    content = ISSUES
    for _ in range(files.MAX_LAYERS + 1):
        content = zipped({"inner.zip": content})
    assert "layers deep" in only(content).cause


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data})])
def test_a_bomb_is_refused(monkeypatch, pack):
    monkeypatch.setattr(files, "FREE_EXPANSION_BYTES", 1000)
    assert "times its size" in only(pack(b"[" + b" " * 3_000_000)).cause


def test_a_workbook_is_refused_with_advice():
    assert "save it as CSV" in only(zipped({"xl/workbook.xml": b""})).cause


def test_an_empty_file_is_reported():
    assert only(b"").cause == "the file is empty"


def test_memory_does_not_grow_with_the_file():
    def peak(count):
        stream = Pipe(b"[" + lines(issue(body="x" * 20_000)).encode() * count + b"]")
        tracemalloc.start()
        assert sum(1 for _ in read_dump(stream, "-")) == count
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1500) < peak(150) * 1.2


def test_folders_expand_in_order_without_junk(tmp_path):
    for name in ("b.json", "a/c.json", ".DS_Store", "__MACOSX/b.json", ".git/HEAD", "._b.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = dump_files([tmp_path, tmp_path / "b.json"])
    assert [file.relative_to(tmp_path) for file in found] == [Path("a/c.json"), Path("b.json")]
