"""What staff say about answers and maintainers."""

from triage.models import Comment, Repository, Thread
from triage.pipeline.reading import reread, roles_changed
from triage.pipeline.writing import writing


def rule_on_comment(comment: Comment, ruling: str) -> None:
    """`ruling` is "pinned", "rejected", or "" to take one back."""
    with writing() as change:
        comments = Comment.objects.filter(thread=comment.thread_id)
        if ruling == "pinned":
            comments.filter(ruling="pinned").update(ruling="")
        comments.filter(post=comment.post).update(ruling=ruling)
        reread(Thread.objects.filter(pk=comment.thread_id), change)


def set_maintainers(repository: Repository, logins: str) -> None:
    with writing():
        stored = Repository.objects.get(pk=repository.pk)
        before = stored.listed_maintainers
        stored.maintainers = logins
        stored.save(update_fields=["maintainers"])
        roles_changed(stored.pk, before ^ stored.listed_maintainers)
