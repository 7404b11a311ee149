"""What keeps the nodes of one base in step."""

import hashlib
import uuid

from django.db import models


class Base(models.Model):
    """The one row that every writer locks, so that changes commit in the order of their ids."""

    secret_key = models.CharField(max_length=100)


class Change(models.Model):
    """An entry of the log that indexes follow: these rows were written or deleted."""

    threads = models.JSONField(default=list)
    digests = models.JSONField(default=list)
    # A base restored from a backup hands out old ids again; the mark tells them apart.
    mark = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField(auto_now_add=True)


def hash_id(data: bytes) -> int:
    """A positive number that fits a database's and FAISS's 64 bits."""
    return int.from_bytes(hashlib.sha256(data).digest()[:8]) >> 1
