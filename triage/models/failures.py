"""What the rules and the model derive from threads."""

from functools import cached_property

import msgspec
from django.db import models

from triage import failures
from triage.models.base import hash_id
from triage.models.groups import Group
from triage.models.threads import Comment, Repository, Thread


class Digest(models.Model):
    id = models.BigIntegerField(primary_key=True)  # a hash of the text
    text = models.TextField()

    @staticmethod
    def id_of(text: str) -> int:
        return hash_id(text.encode())


class Failure(models.Model):
    """One for each fingerprint in a thread."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="failures", db_index=False)
    position = models.IntegerField()  # among the thread's failures; the primary one is 0
    post = models.IntegerField()  # 0 for the title and the opening post
    rank = models.IntegerField()  # within its post; the cause is 0
    fingerprint = models.CharField(max_length=16)
    identity = models.CharField(max_length=16, db_index=True)  # see clusters.identity
    digest = models.ForeignKey(Digest, models.DO_NOTHING, related_name="failures")
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="failures")
    grouped = models.IntegerField(default=0)  # the version that grouped it; 0: group it again
    # Copied here so that counting failures reads no threads.
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="failures")
    reported_at = models.DateTimeField(null=True)
    data = models.JSONField()

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(fields=["thread", "fingerprint"], name="in_thread"),
            models.Index(fields=["grouped", "thread", "position"], name="to_group"),
        ]

    @cached_property
    def reading(self) -> failures.Failure:
        return msgspec.convert(self.data, failures.Failure)


class Answer(models.Model):
    """The comment that solves the opening post, or the error pasted in a later one."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="answers")
    post = models.IntegerField()  # the post that it answers
    comment = models.ForeignKey(Comment, models.CASCADE, related_name="+")
    role = models.CharField(max_length=10)
    grade = models.CharField(max_length=10)
    version = models.TextField()
    fix_url = models.TextField()
    maintainer_reply = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")


class Space(models.Model):
    """The vectors of one model. Search uses the active space while another is being filled."""

    model = models.CharField(max_length=500, unique=True)
    is_active = models.BooleanField(default=False)
    error = models.TextField(blank=True)  # why the model could not be had
    failed_at = models.DateTimeField(null=True)


class Vector(models.Model):
    """Without data, it is work that waits for a worker."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="vectors", db_index=False)
    digest = models.ForeignKey(Digest, models.CASCADE, related_name="vectors")
    claimed_until = models.DateTimeField(null=True)
    data = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "digest"], name="one_vector")]
        indexes = [
            models.Index(fields=["space", "id"], condition=models.Q(data=None), name="to_embed")
        ]
