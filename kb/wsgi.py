"""For WSGI servers other than `tracekb serve`. They must not fork after importing this."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kb.settings")
application = get_wsgi_application()

from triage.jobs.node import start_node  # noqa: E402

start_node()
