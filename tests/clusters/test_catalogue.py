import pytest

from tests.threads import traceback
from triage.clusters.catalogue import known_type_of, known_types
from triage.clusters.packages import packages_of
from triage.failures import read_failures

WITH_EXAMPLES = [known for known in known_types().values() if known.example]


def type_of(log):
    return known_type_of(read_failures(log)[0])


@pytest.mark.parametrize("known", WITH_EXAMPLES, ids=lambda known: known.id)
def test_no_earlier_type_takes_a_types_own_example(known):
    assert type_of(known.example) == known.id


def test_phrases_are_in_lower_case_and_classes_belong_to_one_type():
    phrases = [phrase for known in known_types().values() for phrase in known.phrases]
    classes = [name for known in known_types().values() for name in known.classes]
    assert phrases == [phrase.lower() for phrase in phrases]
    assert len(classes) == len(set(classes))


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ('Exception in thread "main" java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:9)', "null-value"),
        ("java.lang.OutOfMemoryError: Java heap space\n\tat shop.Cart.fill(Cart.java:9)", "memory"),
        ("java.lang.ClassNotFoundException: org.h2.Driver\n\tat shop.Db.open(Db.java:3)", "missing-module"),
        ("TypeError: Cannot read properties of undefined (reading 'id')\n    at show (/app/cart.js:4:9)", "null-value"),
        ("Error: Cannot find module 'left-pad'\n    at load (/app/cart.js:4:9)", "missing-module"),
        ("Error: listen EADDRINUSE: address already in use :::3000\n    at start (/app/web.js:4:9)", "port-in-use"),
        ("SyntaxError: Unexpected token < in JSON at position 0\n    at read (/app/web.js:4:9)", "parsing"),
        ("panic: runtime error: index out of range [3] with length 2\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/main.go:8 +0x1d", "index-range"),
        ("thread 'main' panicked at src/main.rs:4:9:\ncalled `Option::unwrap()` on a `None` value", "null-value"),
        ("KeyError: 'connection refused'", "missing-key"),
        ("NameError: name 'OrderedDict' is not defined", "missing-import"),
        ("NameError: name 'X_train' is not defined", "undefined-variable"),
        ("RuntimeError: The ledger period is sealed", None),
    ],
)  # fmt: skip
def test_failures_of_many_runtimes_find_their_type(log, expected):
    assert type_of(log) == expected


def test_an_unknown_name_that_is_called_lacks_its_import():
    assert type_of(traceback("NameError: name 'load_step' is not defined")) == "missing-import"


def test_a_phrase_starts_at_the_start_of_a_word():
    assert type_of("Error: getaddrinfo ENOTFOUND db") == "connection"
    assert type_of("PeriodRangeNotFoundError: March") is None


def test_a_users_own_folder_is_no_package():
    log = (
        "Traceback (most recent call last):\n"
        '  File "/home/sam/homework/run.py", line 1, in <module>\n'
        '  File "/home/sam/ledgerly/post.py", line 2, in post\n'
        '  File "/venv/lib/python3.12/site-packages/yaml/load.py", line 3, in load\n'
        '  File "/usr/lib/python3.12/codecs.py", line 4, in decode\n'
        "ValueError: bad input\n"
    )
    assert packages_of(read_failures(log)[0], "acme/Ledgerly") == ["yaml", "ledgerly"]
