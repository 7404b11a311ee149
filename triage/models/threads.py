"""What was imported."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields

import msgspec
from django.db import models
from django.urls import reverse

from triage import records


class Repository(models.Model):
    name = models.CharField(max_length=255)
    key = models.CharField(max_length=255, unique=True, editable=False)  # the name in lower case
    is_private = models.BooleanField(default=False, help_text="Only signed-in users see it.")
    is_sample = models.BooleanField(default=False, editable=False)
    maintainers = models.TextField(blank=True, help_text="GitHub logins, one a line.")
    sync_cursor = models.JSONField(null=True, editable=False)  # null: it is not synced
    synced_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name_plural = "repositories"

    def __str__(self) -> str:
        return self.name

    @property
    def listed_maintainers(self) -> set[str]:
        return set(self.maintainers.lower().replace(",", " ").replace("@", " ").split())

    def all_maintainers(self) -> set[str]:
        return {*self.listed_maintainers, *self.closers.values_list("login", flat=True)}


class Thread(models.Model):
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="threads")
    number = models.BigIntegerField()
    title = models.TextField()
    body = models.TextField(null=True)
    url = models.TextField()
    state = models.TextField()
    state_reason = models.TextField()
    author = models.TextField()
    association = models.TextField()
    labels = models.JSONField(null=True)
    created_at = models.DateTimeField(null=True)
    updated_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    comment_count = models.BigIntegerField(null=True)
    has_all_comments = models.BooleanField()
    events = models.JSONField(default=list)

    checksum = models.BigIntegerField(default=0)  # of the record that was last imported
    rules = models.IntegerField(default=0, db_index=True)  # the version that read it; 0: read again
    references = models.JSONField(default=list)  # threads that it points to for the answer

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "number"], name="one_thread")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.repository.name}#{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("thread", args=[*self.repository.name.split("/"), self.number])

    def as_record(self) -> records.Thread:
        """Prefetch `comments` and `repository` when calling this for many."""
        return records.Thread(
            repository=self.repository.name,
            comments=[comment.as_record() for comment in self.comments.all()],
            events=msgspec.convert(self.events, list[records.Event]),
            **{name: getattr(self, name) for name in THREAD_FIELDS},
        )


class Comment(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")
    post = models.IntegerField()  # its place in the thread; the opening post is 0
    body = models.TextField()
    github_id = models.BigIntegerField(null=True)
    url = models.TextField()
    author = models.TextField()
    association = models.TextField()
    is_bot = models.BooleanField()
    created_at = models.DateTimeField(null=True)
    updated_at = models.DateTimeField(null=True)
    upvotes = models.BigIntegerField(null=True)
    downvotes = models.BigIntegerField(null=True)
    is_hidden = models.BooleanField()
    is_marked_answer = models.BooleanField()
    ruling = models.TextField()

    class Meta:
        ordering = ["post"]

    def as_record(self) -> records.Comment:
        return records.Comment(**{name: getattr(self, name) for name in COMMENT_FIELDS})


class Closer(models.Model):
    """Someone who closed another person's issue, and so counts as a maintainer."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="closers")
    login = models.TextField()


class Fragment(models.Model):
    """Comments or events that wait for their issue to be imported."""

    key = models.CharField(max_length=300, primary_key=True)  # "owner/name#12" in lower case
    record = models.JSONField()


class Tombstone(models.Model):
    """What an admin deleted. Imports pass it over until the tombstone is deleted too."""

    key = models.CharField(max_length=300, primary_key=True)  # "owner/name" or "owner/name#12"
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.key


def named(names: Iterable[str]) -> models.Q:
    """Selects the threads with these names, such as "owner/name#12", in any letter case."""
    numbers = defaultdict(list)
    for name in names:
        repository, _, number = name.lower().rpartition("#")
        numbers[repository].append(int(number))
    choices = [models.Q(repository__key=key, number__in=found) for key, found in numbers.items()]
    return models.Q(*choices, models.Q(pk__in=[]), _connector=models.Q.OR)


COMMENT_FIELDS = [field.name for field in fields(records.Comment)]
THREAD_FIELDS = [
    field.name
    for field in fields(records.Thread)
    if field.name not in ("repository", "comments", "events", "is_private")
]
