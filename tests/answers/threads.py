from triage.records import Comment, Thread

HOME = "https://github.com/acme/widgets"
ADVICE = "The cache is corrupt. You need to delete `~/.cache/widgets` and run it again."
OTHER_ADVICE = "Your driver is too old. Try upgrading it with `apt install widget-driver`."


def reporter(body, **more):
    return Comment(body, author="Rita", association="NONE", **more)


def maintainer(body, **more):
    return Comment(body, author="Max", association="MEMBER", **more)


def visitor(body, author="Vic", **more):
    return Comment(body, author=author, association="NONE", **more)


def thread(*comments, **more):
    given = {"state": "closed", "author": "Rita", "url": f"{HOME}/issues/7"} | more
    return Thread("acme/widgets", 7, "It crashes", comments=list(comments), **given)
