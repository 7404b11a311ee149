"""The product's settings, in a scratch folder and with no TRACEKB_* variable from outside.

With TEST_DATABASE=postgresql, the tests start a PostgreSQL server and use it in place of SQLite.
"""

import atexit
import os
import shutil
import tempfile

import dj_database_url

for _name in [name for name in os.environ if name.startswith("TRACEKB_")]:
    del os.environ[_name]
os.environ["TRACEKB_DATA_DIR"] = _scratch = tempfile.mkdtemp(prefix="tracekb-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ["TRACEKB_GITHUB_URL"] = "http://127.0.0.1:9"  # closed, so no test reaches GitHub
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running

from kb.settings import *  # noqa: E402, F403
from kb.settings import DATA_DIR, DATABASES  # noqa: E402

if os.environ.get("TEST_DATABASE") == "postgresql":
    from tests.deployment.servers import Postgres

    _postgres = Postgres().__enter__()
    atexit.register(_postgres.__exit__)
    DATABASES["default"] = dj_database_url.parse(_postgres.url())
else:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
