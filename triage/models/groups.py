"""Groups of the same failure, and the failure types that they fall into.

Each has two layers: what the rules found, and what stands once staff's decisions are replayed.
"""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from triage.models.threads import Repository, Thread

UNNAMED = "Unnamed failure type"
_COUNTED = ["day", "repository", "is_cause", "is_answered"]


class FailureType(models.Model):
    id = models.CharField(max_length=80, primary_key=True)
    found_name = models.TextField()

    # Only a discovered type has these.
    round = models.IntegerField(null=True)  # of discovery; an earlier type keeps its groups
    digests = models.JSONField(default=list)  # its centre, in the space of any model
    named_from = models.ForeignKey(Thread, models.SET_NULL, null=True, related_name="+")

    given_name = models.TextField(blank=True)
    merged_into = models.CharField(max_length=80, blank=True)

    def get_absolute_url(self) -> str:
        return reverse("failure_type", args=[self.pk])


class Group(models.Model):
    id = models.CharField(max_length=16, primary_key=True)  # at first, its leader's identity
    rules = models.IntegerField(default=0)  # the version under which a leader last took this id
    moved_to = models.CharField(max_length=16, blank=True)  # where later rules put its failures
    found_type = models.ForeignKey(FailureType, models.PROTECT, null=True, related_name="+")
    digest = models.BigIntegerField(null=True)  # its leader's, when the catalogue has no type
    awaits_discovery = models.BooleanField(default=False)

    failure_type = models.ForeignKey(FailureType, models.SET_NULL, null=True, related_name="groups")
    merged_into = models.CharField(max_length=16, blank=True)
    given_name = models.TextField(blank=True)
    answer = models.TextField(blank=True)  # written by staff
    answer_author = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["id"], condition=models.Q(awaits_discovery=True), name="to_discover"
            ),
            models.Index(
                fields=["id"], condition=models.Q(answer__gt=""), name="answered_by_staff"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("group", args=[self.pk])


class Identity(models.Model):
    """The group that the rules give to an identity. Under older rules it is only a wish."""

    id = models.CharField(max_length=16, primary_key=True)
    group = models.ForeignKey(Group, models.CASCADE, related_name="identities")
    rules = models.IntegerField(default=0)


class Lead(models.Model):
    """A key under which new identities find a group's leader to compare themselves with."""

    key = models.BigIntegerField(db_index=True)
    identity = models.ForeignKey(Identity, models.CASCADE, related_name="leads")


class Member(models.Model):
    """A thread in a group, with copies of all that the pages count and filter by."""

    failure = models.OneToOneField("Failure", models.CASCADE, primary_key=True, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    group = models.ForeignKey(Group, models.CASCADE, related_name="members", db_index=False)
    failure_type = models.ForeignKey(
        FailureType, models.SET_NULL, null=True, related_name="members", db_index=False
    )
    repository = models.ForeignKey(
        Repository, models.CASCADE, related_name="members", db_index=False
    )
    package = models.CharField(max_length=100)  # the innermost one of the stack
    day = models.DateField(null=True)
    month = models.IntegerField(null=True)  # since the year 0
    is_cause = models.BooleanField()
    is_answered = models.BooleanField()
    is_solved = models.BooleanField()  # its answer is known to have worked
    is_waiting = models.BooleanField()  # an open issue about this failure, and not solved
    fixed_on = models.DateField(null=True)

    class Meta:
        # Wide, so that counting reads nothing but an index, and in its order.
        indexes = [
            models.Index(
                fields=["group", "month", *_COUNTED, "is_solved", "fixed_on", "failure"],
                name="members_by_group",
            ),
            models.Index(
                fields=["failure_type", "group", "month", *_COUNTED], name="members_by_type"
            ),
            models.Index(fields=["month", "group", *_COUNTED], name="members_by_month"),
            models.Index(fields=["repository", "is_cause", "day"], name="members_by_repository"),
            models.Index(fields=["package", "repository", "day"], name="members_by_package"),
        ]


class Decision(models.Model):
    """What staff decided about a group or a failure type."""

    class Kind(models.TextChoices):
        NAME_GROUP = "name-group"
        ANSWER = "answer"
        MERGE_GROUP = "merge-group"
        SPLIT = "split"
        MOVE_MEMBERS = "move-members"
        MOVE_GROUP = "move-group"
        NAME_TYPE = "name-type"
        MERGE_TYPE = "merge-type"

    ABOUT_MEMBERS = (Kind.SPLIT, Kind.MOVE_MEMBERS)
    ABOUT_TYPES = (Kind.NAME_TYPE, Kind.MERGE_TYPE)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.CharField(max_length=80)
    target = models.CharField(max_length=80, blank=True)
    text = models.TextField(blank=True)
    # Pairs of an identity and a thread's id, or null for every thread.
    members = models.JSONField(default=list)
    author = models.TextField()
    made_at = models.DateTimeField(default=timezone.now)
    is_undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["made_at", "id"]

    @property
    def group_ids(self) -> list[str]:
        if self.kind in (self.Kind.MERGE_GROUP, *self.ABOUT_MEMBERS):
            return [self.subject, self.target]
        return [] if self.kind in self.ABOUT_TYPES else [self.subject]

    @property
    def type_ids(self) -> list[str]:
        subject = [self.subject] if self.kind in self.ABOUT_TYPES else []
        has_target = self.kind in (self.Kind.MOVE_GROUP, self.Kind.MERGE_TYPE)
        return [*subject, self.target] if has_target else subject
