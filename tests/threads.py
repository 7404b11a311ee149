"""Small threads to fill a base with."""

from datetime import UTC, datetime, timedelta

from triage.records import Comment, Thread

START = datetime(2025, 3, 1, tzinfo=UTC)


def traceback(error, *functions, package="ledgerly"):
    frames = "".join(
        f'  File "/opt/venv/lib/python3.12/site-packages/{package}/{name}.py", line 12, in {name}\n'
        f"    return {name}_step(rows)\n"
        for name in functions or ("main", "load")
    )
    return f"Traceback (most recent call last):\n{frames}{error}\n"


def comment(body, author="helper", **facts):
    return Comment(body=body, author=author, **{"association": "NONE", **facts})


def solved(fix="Upgrade it: run `pip install -U ledgerly` and try again."):
    return [
        comment(fix, "keeper", association="OWNER"),
        comment("Thanks, that worked!", "reporter"),
    ]


def thread(number, log="", *, repository="acme/ledgerly", day=0, **facts):
    url = f"https://github.com/{repository}/issues/{number}"
    opened = START + timedelta(days=day)
    defaults = {
        "title": f"Crash report {number}",
        "body": f"It stops with this:\n\n```\n{log}\n```" if log else "",
        "url": url,
        "state": "open",
        "author": "reporter",
        "association": "NONE",
        "created_at": opened,
        "updated_at": opened,
    }
    made = Thread(repository, number, **(defaults | facts))
    for place, one in enumerate(made.comments, 1):
        one.github_id = one.github_id or number * 1000 + place
        one.url = one.url or f"{url}#issuecomment-{one.github_id}"
        one.created_at = one.created_at or START + timedelta(hours=place)
    return made
