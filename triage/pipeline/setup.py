"""What a first start, or the first start of a new version, has to do."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from triage.models import Base
from triage.pipeline.writing import writing

ADMIN = "admin"
_NO_PASSWORD = "!"
_SETUP_LOCK = 0x7472_6B62


def prepare_base() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        # Nodes share only the database, so the first node's key becomes the key of all.
        base, _ = Base.objects.get_or_create(pk=1, defaults={"secret_key": settings.SECRET_KEY})
    settings.SECRET_KEY = base.secret_key or settings.SECRET_KEY


def create_first_admin() -> str | None:
    """Returns the admin's new password, or None if an admin has one already."""
    with writing():
        if User.objects.filter(is_superuser=True).exclude(password=_NO_PASSWORD).exists():
            return None
        return reset_password(admin_user())


def admin_user() -> User:
    rights = {"is_staff": True, "is_superuser": True, "password": _NO_PASSWORD}
    return User.objects.get_or_create(username=ADMIN, defaults=rights)[0]


def reset_password(user: User) -> str:
    password = secrets.token_urlsafe(15)
    user.set_password(password)
    user.save()
    return password


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "setup.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_SETUP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_SETUP_LOCK])
