import io

import pytest

from triage.commands.logs import SENT_BYTES, Tail
from triage.dumps import read_dump

ERROR = "FileNotFoundError: [Errno 2] No such file or directory: 'données/été.csv'\n"


def read(data):
    tail = Tail()
    for start in range(0, len(data), 1_000_001):
        tail.add(data[start : start + 1_000_001])
    return tail.text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("steps", [0, 100_000, 1_000_000])
def test_a_log_of_any_length_and_encoding_keeps_its_start_and_end(encoding, steps):
    text = read(("$ python train.py\n" + "step, loss\n" * steps + ERROR).encode(encoding))
    assert (text[:17], text[-len(ERROR) :]) == ("$ python train.py", ERROR)
    assert len(text.encode()) <= SENT_BYTES


def test_a_dump_whose_start_is_ascii_goes_on_as_utf_8():
    thread = f"Cannot load\n\n[reporter]\n\n{'abc ' * 300_000}\n{ERROR}"
    [record] = read_dump(io.BytesIO(thread.encode()), "thread.txt")
    assert record.body.endswith(ERROR.strip())
