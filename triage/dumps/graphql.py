"""GraphQL replies and the JSON of `gh`, which uses the same names."""

from collections import Counter
from collections.abc import Iterator

from triage.dumps import rest
from triage.dumps.source import linked, named_repository, sparing_the_rest
from triage.dumps.values import BadRecord, Json, integer, mapping, objects, word
from triage.records import Record

_REST_NAMES = {
    "number": "number",
    "title": "title",
    "bodyText": "body",
    "body": "body",
    "url": "html_url",
    "state": "state",
    "stateReason": "state_reason",
    "authorAssociation": "author_association",
    "createdAt": "created_at",
    "updatedAt": "updated_at",
    "closedAt": "closed_at",
    "mergedAt": "merged_at",
    "isPullRequest": "pull_request",
    "databaseId": "id",
    "fullDatabaseId": "id",
    "isMinimized": "minimized",
    "isAnswer": "is_answer",
}
_OWN_NAMES = (_REST_NAMES.keys() - _REST_NAMES.values() - {"url"}) | {
    "author",
    "reactionGroups",
    "timelineItems",
    "answer",
}
_REACTIONS = {"thumbs_up": "+1", "thumbs_down": "-1"}
_EVENTS = {
    "ClosedEvent": "closed",
    "ReopenedEvent": "reopened",
    "MarkedAsDuplicateEvent": "marked_as_duplicate",
    "CrossReferencedEvent": "cross-referenced",
}


def is_node(item: Json) -> bool:
    if "user" in item or "created_at" in item:
        return False
    return (
        not _OWN_NAMES.isdisjoint(item)
        or any(isinstance(item.get(field), dict) for field in ("comments", "labels"))
        or any(is_node(comment) for comment in objects(item.get("comments"))[:1])
    )


def read_reply(reply: Json, repository: str | None) -> Iterator[Record]:
    """Every issue, discussion and pull request in a reply, however the query nested them."""
    yield from sparing_the_rest(
        read_node(
            {"repository": home, **node}, named_repository({"repository": home}) or repository
        )
        for node, home in _nodes(reply, {})
    )
    if errors := objects(reply.get("errors")):
        raise BadRecord(f"GitHub answered with an error: {word(errors[0].get('message'))}")


def read_node(node: Json, repository: str | None) -> Iterator[Record]:
    if "title" in node:
        yield from rest.read_issue(_issue(node), repository)
    elif "comments" in node:
        comments = objects(node["comments"])
        links = {} if "url" in node or not comments else {"issue_url": comments[0].get("url")}
        if comments:
            yield from rest.read_fragment(_issue(node) | links, repository)
    elif "number" in node:
        raise BadRecord("the issue has no title; add `title` to the fields asked for")
    else:
        yield from rest.read_comment(_post(node), repository)


def _nodes(value: object, home: Json) -> Iterator[tuple[Json, Json]]:
    if isinstance(value, list):
        for item in value:
            yield from _nodes(item, home)
    elif isinstance(value, dict):
        is_placed = "number" in value or linked(value)[1]
        if "comments" in value or ("title" in value and is_placed):
            yield value, home
            return
        if name := named_repository({"repository": value}):
            home = {"nameWithOwner": name}
        if "isPrivate" in value:
            home = {**home, "isPrivate": value["isPrivate"]}
        for key, item in value.items():
            if key not in ("milestone", "milestones", "projectV2", "projectsV2"):
                yield from _nodes(item, home)


def _post(node: Json) -> Json:
    item = {new: node[old] for old, new in _REST_NAMES.items() if old in node}
    item["user"] = _user(node.get("author"))
    if groups := node.get("reactionGroups"):
        item["reactions"] = _reactions(objects(groups))
    elif groups == []:
        item["reactions"] = {}
    return item


def _user(actor: object) -> object:
    about = mapping(actor)
    if about.get("__typename") == "Bot":
        return f"{word(about.get('login')).removesuffix('[bot]')}[bot]"
    return actor


def _reactions(groups: list[Json]) -> Json:
    counts: Counter[str] = Counter()
    for group in groups:
        name = word(group.get("content")).lower()
        total = mapping(group.get("users") or group.get("reactors")).get("totalCount")
        counts[_REACTIONS.get(name, name)] += integer(total, "a reaction count") or 0
    return counts


def _issue(node: Json) -> Json:
    item = _post(node)
    home = node.get("repository")
    item["repository"] = {
        "full_name": named_repository(node),
        "private": mapping(home).get("isPrivate"),
    }
    if _kind(node) == "PullRequest" or "mergedAt" in node or node.get("state") == "MERGED":
        item["pull_request"] = True
    if "state" not in node and isinstance(node.get("closed"), bool):
        item["state"] = "closed" if node["closed"] else "open"
    if node.get("labels") is not None:
        labels = node["labels"]
        item["labels"] = objects(labels) if isinstance(labels, dict) else labels
    item["comment_data"] = _comments(node)
    item["comments"] = _count(node, len(item["comment_data"]))
    item["events"] = _events(node)
    return item


def _comments(node: Json) -> list[Json]:
    posts = objects(node.get("comments")) + [
        item for item in objects(node.get("timelineItems")) if _kind(item) == "IssueComment"
    ]
    posts = [post for top in posts for post in (top, *objects(top.get("replies")))]
    if answer := mapping(node.get("answer")):
        key = next((key for key in ("id", "url", "databaseId", "body") if key in answer), "id")
        same = [post for post in posts if key in post and post[key] == answer.get(key)]
        same = same or [post for post in posts if post.get("body") == answer.get("body", False)]
        if same:
            same[0]["isAnswer"] = True
        elif "body" in answer:
            posts.append({**answer, "isAnswer": True})
    return [_post(post) for post in posts if "body" in post or "bodyText" in post]


def _count(node: Json, held: int) -> object:
    """None where it cannot be known: `gh issue list` stops at 100 comments without a sign."""
    comments = node.get("comments")
    if isinstance(comments, list):
        return None if len(comments) == 100 else held
    if not isinstance(comments, dict):
        return node.get("commentsCount", comments)
    total = integer(comments.get("totalCount"), "totalCount")
    if total is None:
        return None
    for comment in objects(comments):
        replies = comment.get("replies")
        total += integer(mapping(replies).get("totalCount"), "totalCount") or len(objects(replies))
    return total


def _kind(node: Json) -> str:
    return word(node.get("__typename"))


def _events(node: Json) -> list[Json]:
    events = []
    fixers = objects(node.get("closedByPullRequestsReferences"))
    for item in objects(node.get("timelineItems")):
        closer = mapping(item.get("closer"))
        if "mergedAt" in closer:
            fixers.append(closer)
        events.append(
            {
                "event": _EVENTS.get(_kind(item)),
                "actor": _user(item.get("actor")),
                "created_at": item.get("createdAt"),
                "commit_url": closer.get("url") if "/commit/" in word(closer.get("url")) else None,
                "canonical": item.get("canonical"),
                "source": {"issue": _post(mapping(item.get("source")))},
            }
        )
    events += [
        {"event": "cross-referenced", "closes": True, "source": {"issue": _post(pull)}}
        for pull in fixers
    ]
    if node.get("duplicateOf") and not any(event.get("canonical") for event in events):
        events.append({"event": "marked_as_duplicate", "canonical": node["duplicateOf"]})
    return events
