"""For Celery's own tools: `celery -A kb ...`. Start workers with `tracekb worker`."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kb.settings")
django.setup()

from triage.jobs.tasks import app  # noqa: E402

__all__ = ["app"]
