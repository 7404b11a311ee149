"""Threads as documents of the text index."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from more_itertools import chunked
from tantivy import Document, SchemaBuilder

from triage.models import Answer, Comment, Failure, Thread
from triage.ranking.profiles import Card, Profile, Reported
from triage.ranking.words import words

SCHEMA = (
    SchemaBuilder()
    .add_integer_field("id", indexed=True, fast=True)
    .add_text_field("text", tokenizer_name="words")
    .add_text_field("title", tokenizer_name="words", index_option="freq")
    .add_text_field("errors", tokenizer_name="words", index_option="freq")
    .add_text_field("tags", tokenizer_name="raw", index_option="basic")
    .add_integer_field("day", fast=True)
    .add_bytes_field("card", stored=True)
    .build()
)
BATCH = 500
MAX_TAG_LENGTH = 300


def tag(kind: str, value: object = "") -> str:
    return f"{kind}:{value}".lower()[:MAX_TAG_LENGTH]


def documents(ids: Sequence[int]) -> Iterator[Document]:
    """One for each of these threads that still exists."""
    for some in chunked(ids, BATCH):
        yield from _batch(some)


def _batch(ids: Sequence[int]) -> Iterator[Document]:
    posts: defaultdict[int, list[str]] = defaultdict(list)
    comments = Comment.objects.filter(thread__in=ids, is_bot=False)
    for thread_id, body in comments.values_list("thread", "body"):
        posts[thread_id].append(body)
    failures: defaultdict[int, list[Reported]] = defaultdict(list)
    for row in Failure.objects.filter(thread__in=ids):
        reported = Reported(
            Profile.of(row.reading), row.digest_id, row.position, row.post, row.rank
        )
        failures[row.thread_id].append(reported)
    grades: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for thread_id, post, grade in Answer.objects.filter(thread__in=ids).values_list(
        "thread", "post", "grade"
    ):
        grades[thread_id][post] = grade
    columns = (
        "pk",
        "repository__name",
        "number",
        "title",
        "body",
        "state",
        "labels",
        "created_at",
        "references",
    )
    rows = Thread.objects.filter(pk__in=ids).order_by("pk").values_list(*columns)
    for pk, repository, number, title, body, state, labels, created_at, references in rows:
        text = "\n".join([title, body or "", *posts[pk]])
        card = Card(
            pk,
            repository,
            number,
            frozenset(words(title[:300])),
            len(posts[pk]),
            len(text),
            references,
            failures[pk],
            grades[pk],
        )
        document = _document(card, [tag("state", state), *(tag("label", n) for n in labels or ())])
        document.add_text("title", title)
        document.add_text("text", text)
        if created_at:
            document.add_integer("day", created_at.toordinal())
        yield document


def _document(card: Card, tags: list[str]) -> Document:
    document = Document()
    document.add_integer("id", card.thread)
    document.add_bytes("card", msgspec.msgpack.encode(card))
    tags = [*tags, tag("repository", card.repository), tag("answered", bool(card.grades))]
    for failure in card.failures:
        profile = failure.profile
        document.add_text("errors", " ".join([profile.name, *profile.printed]))
        tags += [tag("fingerprint", profile.fingerprint), tag("digest", failure.digest)]
        tags += [tag("site", site) for site in profile.sites]
    for value in set(tags):
        document.add_text("tags", value)
    return document
