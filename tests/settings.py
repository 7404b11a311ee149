"""The product's settings, in a scratch folder and with no TRACEKB_* variable from outside."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("TRACEKB_")]:
    del os.environ[_name]
os.environ["TRACEKB_DATA_DIR"] = _scratch = tempfile.mkdtemp(prefix="tracekb-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ["TRACEKB_GITHUB_URL"] = "http://127.0.0.1:9"  # closed, so no test reaches GitHub
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running

from kb.settings import *  # noqa: E402, F403
from kb.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
