"""The fake GitHub's issues and comments, as its REST and GraphQL APIs show them."""

WEB = "https://github.example"


def page_url(repository, issue):
    return f"{WEB}/{repository.name}/{'pull' if issue.is_pull else 'issues'}/{issue.number}"


def _rest_post(post):
    return {
        "id": post.id,
        "body": post.body,
        "user": {"login": post.author, "type": "User"},
        "author_association": post.association,
        "created_at": post.created_at,
        "updated_at": post.updated_at,
        "reactions": {"+1": 0, "-1": 0},
    }


def rest_issue(repository, issue):
    item = _rest_post(issue) | {
        "number": issue.number,
        "title": issue.title,
        "html_url": page_url(repository, issue),
        "state": "closed" if issue.closed_at else "open",
        "state_reason": issue.state_reason,
        "closed_at": issue.closed_at,
        "closed_by": issue.closed_by and {"login": issue.closed_by},
        "labels": [{"name": label} for label in issue.labels],
        "comments": len(issue.comments),
    }
    return item | ({"pull_request": {"merged_at": issue.closed_at}} if issue.is_pull else {})


def rest_comment(repository, issue, comment):
    return _rest_post(comment) | {
        "html_url": f"{page_url(repository, issue)}#issuecomment-{comment.id}",
        "issue_url": f"{WEB}/api/v3/repos/{repository.name}/issues/{issue.number}",
    }


def _node(post, url):
    return {
        "url": url,
        "body": post.body,
        "author": {"__typename": "User", "login": post.author},
        "authorAssociation": post.association,
        "createdAt": post.created_at,
        "updatedAt": post.updated_at,
    }


def connection(nodes, total, end_cursor):
    info = {"hasNextPage": end_cursor is not None, "endCursor": end_cursor}
    return {"totalCount": total, "pageInfo": info, "nodes": nodes}


def comment_nodes(repository, issue, start, size):
    url, end = page_url(repository, issue), start + size
    nodes = [
        _node(comment, f"{url}#issuecomment-{comment.id}")
        | {"isMinimized": False, "reactionGroups": []}
        for comment in issue.comments[start:end]
    ]
    return connection(nodes, len(issue.comments), str(end) if end < len(issue.comments) else None)


def issue_node(repository, issue, query):
    pull = issue.fixed_by and _node(issue.fixed_by, page_url(repository, issue.fixed_by)) | {
        "title": issue.fixed_by.title,
        "mergedAt": issue.fixed_by.closed_at,
    }
    original = issue.duplicate_of and {
        "url": f"{WEB}/{repository.name}/issues/{issue.duplicate_of}"
    }
    event = {"createdAt": issue.closed_at, "actor": {"login": issue.closed_by}}
    events = [
        pull and event | {"__typename": "CrossReferencedEvent", "source": pull},
        original and event | {"__typename": "MarkedAsDuplicateEvent", "canonical": original},
        issue.closed_at and event | {"__typename": "ClosedEvent", "closer": pull},
    ]
    events = [event for event in events if event]
    node = _node(issue, page_url(repository, issue)) | {
        "number": issue.number,
        "title": issue.title,
        "state": "CLOSED" if issue.closed_at else "OPEN",
        "stateReason": issue.state_reason and issue.state_reason.upper(),
        "closedAt": issue.closed_at,
        "labels": {"nodes": [{"name": label} for label in issue.labels]},
        "duplicateOf": original,
        "closedByPullRequestsReferences": {"nodes": [pull] if pull else []},
        "comments": comment_nodes(repository, issue, 0, 50),
        "timelineItems": connection(events, len(events), None),
    }
    return {name: value for name, value in node.items() if name in query}
