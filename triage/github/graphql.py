"""The GraphQL API, which needs a token: whole threads with what closed them, many at a time."""

from collections.abc import Iterator

from triage.dumps.graphql import read_node
from triage.dumps.source import Source
from triage.dumps.values import Json, mapping, moment, objects
from triage.github.client import Client, Overloaded, SyncError
from triage.github.cursor import Census, Position
from triage.records import Record

_ISSUES_A_PAGE = 50
_PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_POST = "url body createdAt updatedAt authorAssociation author { __typename login }"
_PULL = "url title body mergedAt author { login }"
_EVENT = "createdAt actor { __typename login }"
_CONNECTIONS = {
    "comments": (
        "",
        f"{_POST} isMinimized reactionGroups {{ content reactors {{ totalCount }} }}",
    ),
    "timelineItems": (
        ", itemTypes: [CLOSED_EVENT, REOPENED_EVENT, MARKED_AS_DUPLICATE_EVENT,"
        " CROSS_REFERENCED_EVENT]",
        f"""__typename
        ... on ClosedEvent {{ {_EVENT}
            closer {{ ... on Commit {{ url }} ... on PullRequest {{ {_PULL} }} }} }}
        ... on ReopenedEvent {{ {_EVENT} }}
        ... on MarkedAsDuplicateEvent {{ {_EVENT} canonical {{ ... on Issue {{ url }} }} }}
        ... on CrossReferencedEvent {{ {_EVENT} source {{ ... on PullRequest {{ {_PULL} }} }} }}""",
    ),
}
# Older Enterprise servers lack these.
_NEWER_FIELDS = {
    "stateReason": "",
    "duplicateOf": "{ url }",
    "closedByPullRequestsReferences": (
        f"(first: 10, includeClosedPrs: true) {{ nodes {{ {_PULL} }} }}"
    ),
}
_LINKS_ELSEWHERE = ("timelineItems", *_NEWER_FIELDS)


class GraphqlReader:
    """Each method moves the position past a batch before it yields that batch."""

    def __init__(self, client: Client, repository: str) -> None:
        self._client = client
        self._repository = repository
        self._source = Source(repository, repository)
        self._newer_fields = dict(_NEWER_FIELDS)
        self._page_size = _ISSUES_A_PAGE
        self.total: int | None = None

    def issues(self, position: Position) -> Iterator[list[Record]]:
        while True:
            page = self._issue_page(position)
            self.total = page.get("totalCount")
            records: list[Record] = []
            for node in objects(page):
                for name in _CONNECTIONS:
                    self._complete(node, name)
                where = f"issue {node.get('number')}"
                records += self._source.attempt(where, read_node(node, self._repository))
                position.advance(moment(node.get("updatedAt"), "updatedAt"))
            position.page = _next_page(page)
            is_last = position.page is None
            if is_last:
                position.finish()
            yield records
            if is_last:
                return

    def issue_count(self) -> int:
        return int(self._ask("", "issues { totalCount }")["issues"]["totalCount"])

    def count_issues(self, census: Census) -> Iterator[list[Record]]:
        selection = f"issues(first: 100, after: $after) {{ {_PAGE_INFO} nodes {{ number }} }}"
        while not census.is_listed:
            page = self._ask(", $after: String", selection, after=census.page)["issues"]
            census.add([node["number"] for node in objects(page)])
            census.page = _next_page(page)
            census.is_listed = census.page is None
            yield []

    def _issue_page(self, position: Position) -> Json:
        while True:
            fields = " ".join(
                [
                    f"number title state closedAt {_POST}",
                    "labels(first: 100) { nodes { name } }",
                    *(name + rest for name, rest in self._newer_fields.items()),
                    *(_connection(name, "first: 50") for name in _CONNECTIONS),
                ]
            )
            selection = f"""issues(first: $size, after: $after, filterBy: {{since: $since}},
                orderBy: {{field: UPDATED_AT, direction: ASC}})
                {{ totalCount {_PAGE_INFO} nodes {{ {fields} }} }}"""
            try:
                answer = self._ask(
                    ", $size: Int!, $after: String, $since: DateTime",
                    selection,
                    size=self._page_size,
                    after=position.page,
                    since=position.since,
                )
            except _UnknownField as error:
                del self._newer_fields[error.args[0]]
            except Overloaded:
                self._page_size //= 2
            else:
                self._page_size = min(self._page_size + 1, _ISSUES_A_PAGE)
                return mapping(answer["issues"])

    def _complete(self, node: Json, name: str) -> None:
        """Fetches the rest of an issue's comments or timeline."""
        page = mapping(node.get(name))
        selection = f"issue(number: $number) {{ {_connection(name, 'first: 100, after: $after')} }}"
        while after := _next_page(page):
            declared = ", $number: Int!, $after: String"
            answer = self._ask(declared, selection, number=node["number"], after=after)
            page = mapping(mapping(answer.get("issue")).get(name))
            node[name]["nodes"] += objects(page)

    def _ask(self, declared: str, selection: str, **variables: object) -> Json:
        owner, name = self._repository.split("/")
        query = f"""query($owner: String!, $name: String!{declared}) {{
            repository(owner: $owner, name: $name) {{ {selection} }} }}"""
        can_shrink = variables.get("size", 1) != 1
        reply = self._client.query(query, {"owner": owner, "name": name, **variables}, can_shrink)
        for error in objects(reply.get("errors")):
            self._judge(error, can_shrink)
        if not (repository := mapping(mapping(reply.get("data")).get("repository"))):
            raise SyncError(f"GitHub does not show {self._repository} to this token.")
        return repository

    def _judge(self, error: Json, can_shrink: bool) -> None:
        """Raises unless the error leaves the reply fit to use."""
        message, path = self._client.quote(error.get("message")), error.get("path") or []
        for field in self._newer_fields:
            if f"'{field}' doesn't exist" in message:
                raise _UnknownField(field)
        if error.get("type") in ("FORBIDDEN", "NOT_FOUND"):
            # A link into a repository that the token may not read, or an issue deleted just now.
            if path == ["repository", "issue"] or any(step in _LINKS_ELSEWHERE for step in path):
                return
        elif can_shrink:
            raise Overloaded
        raise SyncError(f"GitHub refused a query: {message}")


class _UnknownField(Exception):
    pass


def _connection(name: str, paging: str) -> str:
    arguments, fields = _CONNECTIONS[name]
    return f"{name}({paging}{arguments}) {{ totalCount {_PAGE_INFO} nodes {{ {fields} }} }}"


def _next_page(connection: Json) -> str | None:
    info = mapping(connection.get("pageInfo"))
    return info.get("endCursor") if info.get("hasNextPage") else None
