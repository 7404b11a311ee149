"""The one way to change what indexes follow."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from triage.models import Base, Change


@contextmanager
def writing() -> Iterator[Change]:
    """A transaction under the base's lock. Ids added to the change are logged with it.

    The change gets its id while the lock is held, so a reader that has seen one entry of the
    log has seen all before it.
    """
    with transaction.atomic():
        Base.objects.select_for_update().get_or_create(pk=1)
        change = Change()
        yield change
        if change.threads or change.digests:
            change.save()
