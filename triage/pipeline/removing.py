"""Takes threads out of the base."""

from django.db.models import QuerySet
from more_itertools import chunked

from triage.models import Change, Failure, Fragment, Repository, Thread, Tombstone
from triage.pipeline.embedding import drop_unused_digests
from triage.pipeline.writing import writing

BATCH = 500


def delete_thread(thread: Thread) -> None:
    with writing() as change:
        Tombstone.objects.get_or_create(key=thread.name.lower())
        drop_threads(Thread.objects.filter(pk=thread.pk), change)


def delete_repository(repository: Repository) -> None:
    with writing() as change:
        Tombstone.objects.get_or_create(key=repository.key)
        Fragment.objects.filter(key__startswith=f"{repository.key}#").delete()
        drop_threads(repository.threads.all(), change)
        repository.delete()


def drop_samples(change: Change) -> None:
    samples = Repository.objects.filter(is_sample=True)
    if samples.exists():
        drop_threads(Thread.objects.filter(repository__in=samples), change)
        samples.delete()


def drop_threads(threads: QuerySet[Thread], change: Change) -> int:
    """Deletes without a tombstone, and returns how many."""
    ids = list(threads.values_list("pk", flat=True))
    for some in chunked(ids, BATCH):
        digests = set(Failure.objects.filter(thread__in=some).values_list("digest", flat=True))
        Thread.objects.filter(pk__in=some).delete()
        drop_unused_digests(digests, change)
    change.threads += ids
    return len(ids)
