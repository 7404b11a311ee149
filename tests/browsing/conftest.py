import pytest

from tests.browsing.cases import KEY, MISSING
from tests.threads import solved, thread


@pytest.fixture
def filled(base):
    base.add(
        thread(1, MISSING, comments=solved("Run `pip install pyyaml`."), state="closed"),
        thread(2, MISSING, repository="acme/coinage", day=200),
        thread(3, MISSING, day=210),
        thread(4, KEY, day=220),
    )
    return base
