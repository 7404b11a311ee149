from triage.models import Comment, Failure, Group, Repository, Thread, Vector


def stats() -> dict[str, int]:
    with_data = Vector.objects.filter(space__is_active=True).exclude(data=None)
    return {
        "repositories": Repository.objects.count(),
        "issues": Thread.objects.count(),
        "comments": Comment.objects.count(),
        "failures": Failure.objects.count(),
        "embedded": Failure.objects.filter(digest__in=with_data.values("digest")).count(),
        "groups": Group.objects.count(),
    }
