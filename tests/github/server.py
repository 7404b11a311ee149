"""A GitHub on loopback that pages, throttles and fails as the real one is documented to.

with FakeGitHub(token="secret") as github:
    tool = github.add_repository("acme/tool")
    tool.add_issue("Crash on start", "Traceback ...", comments=["Upgrade to 2.1"], closed=True)
    GitHub(github.url, "secret").pages("acme/tool", {}, list)
"""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.github import replies
from tests.github.repository import Repository


@dataclass
class Reply:
    status: int
    body: object = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


def refusal(status, message, **headers):
    return Reply(status, {"message": message}, {k.replace("_", "-"): v for k, v in headers.items()})


def graphql_error(message, data=None, **details):
    return Reply(200, {"data": data, "errors": [{"message": message, **details}]})


class FakeGitHub:
    def __init__(self, token="", enterprise=False):
        self.token = token
        self.repositories = []
        self.requests = []  # (path with query, Authorization header)
        self.quota = None  # requests left until the primary rate limit; None for no limit
        self.ceiling = 10_000  # items that page numbers can reach
        self.heaviest_query = 100  # more issues than this in one query give 502
        self.missing_fields = []  # GraphQL fields that an older Enterprise server lacks
        self.intercept = lambda path: None  # may return a Reply to send instead
        self._queued = []
        self._prefix = "/api/v3" if enterprise else ""
        self._graphql_path = "/api/graphql" if enterprise else "/graphql"

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{self._prefix}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add_repository(self, name, is_private=False):
        self.repositories.append(Repository(name, is_private))
        return self.repositories[-1]

    def fail_next(self, *failures):
        """The next requests get these replies, one each. None lets a request through."""
        self._queued += failures

    def answer(self, target, authorization, payload):
        self.requests.append((target, authorization))
        if reply := (self._queued and self._queued.pop(0)) or self.intercept(target):
            return reply
        if authorization and authorization != f"Bearer {self.token}":
            return refusal(401, "Bad credentials")
        if self.quota is not None:
            if self.quota <= 0:
                return self._out_of_quota(is_graphql=bool(payload))
            self.quota -= 1
        url = urlsplit(target)
        if url.path == self._graphql_path:
            return self._graphql(**payload) if authorization else refusal(401, "Requires a token")
        route = re.fullmatch(
            rf"{self._prefix}/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(.*)", url.path
        )
        repository = route and self._find(route[1] or int(route[2]))
        if not repository or (repository.is_private and not authorization):
            return refusal(404, "Not Found")
        if route[1] and route[1].lower() != repository.name.lower():
            moved = f"{self.url}/repositories/{repository.id}{route[3]}?{url.query}"
            return refusal(301, "Moved Permanently", location=moved)
        return self._rest(repository, route[3], dict(parse_qsl(url.query)))

    def _out_of_quota(self, is_graphql):
        message = "API rate limit exceeded"
        reply = graphql_error(message, type="RATE_LIMITED") if is_graphql else refusal(403, message)
        reset = str(int(time.time()) + 1800)
        reply.headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}
        return reply

    def _find(self, key):
        key = key.lower() if isinstance(key, str) else key
        current = [r for r in self.repositories if key in (r.id, r.name.lower())]
        return next(iter(current or [r for r in self.repositories if key in r.former_names]), None)

    def _rest(self, repository, path, query):
        if not path:
            about = {"id": repository.id, "full_name": repository.name}
            return Reply(
                200, about | {"private": repository.is_private, "has_issues": repository.has_issues}
            )
        if not repository.has_issues:
            return refusal(410, "Issues are disabled for this repo")
        issues = list(repository.issues.values())
        if path == "/issues":
            rows = [(i,) for i in issues if query.get("state") == "all" or not i.closed_at]
            return self._list(repository, path, query, rows, replies.rest_issue)
        if path != "/issues/comments":
            number = int(path.split("/")[2])
            if number not in repository.issues:
                status = repository.gone.get(number, 404)
                return refusal(status, "Not here", location=f"{self.url}/repositories/1/issues/1")
            issues = [repository.issues[number]]
            if not path.endswith("/comments"):
                return Reply(200, replies.rest_issue(repository, issues[0]))
        rows = [(issue, comment) for issue in issues for comment in issue.comments]
        return self._list(repository, path, query, rows, replies.rest_comment)

    def _list(self, repository, path, query, rows, show):
        order = "updated_at" if query.get("sort") == "updated" else "created_at"
        rows = [row for row in rows if row[-1].updated_at >= query.get("since", "")]
        rows.sort(key=lambda row: (getattr(row[-1], order), row[-1].id))
        if query.get("direction", "desc" if path == "/issues" else "asc") == "desc":
            rows.reverse()
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        if page * size > self.ceiling and "after" not in query:
            return refusal(422, "Pagination with the page parameter is not supported here")
        reply = Reply(
            200, [show(repository, *row) for row in rows[(page - 1) * size : page * size]]
        )
        if page * size < len(rows):
            query = (
                query | {"page": page + 1} | ({"after": "Y3Vyc29y"} if path == "/issues" else {})
            )
            link = f"{self.url}/repositories/{repository.id}{path}?{urlencode(query)}"
            reply.headers["link"] = f'<{link}>; rel="next"'
        return reply

    def _graphql(self, query, variables):
        for name in self.missing_fields:
            if name in query:
                return graphql_error(f"Field '{name}' doesn't exist on type 'Issue'")
        if variables.get("size", 0) > self.heaviest_query:
            return refusal(502, "Something went wrong while executing your query")
        repository = self._find(f"{variables['owner']}/{variables['name']}")
        if not repository:
            return graphql_error("Could not resolve to a Repository", type="NOT_FOUND")
        if "number" in variables:
            issue, start = repository.issues[variables["number"]], int(variables["after"])
            found = {"issue": {"comments": replies.comment_nodes(repository, issue, start, 100)}}
        else:
            found = {"issues": self._issue_nodes(repository, query, variables)}
        return Reply(200, {"data": {"repository": found}})

    def _issue_nodes(self, repository, query, variables):
        def key(issue):
            return f"{issue.updated_at if 'UPDATED_AT' in query else ''} {issue.id}"

        since, size = variables.get("since") or "", variables.get("size", 100)
        issues = [i for i in repository.issues.values() if not i.is_pull and i.updated_at >= since]
        rest = sorted((i for i in issues if key(i) > (variables.get("after") or "")), key=key)
        nodes = [replies.issue_node(repository, issue, query) for issue in rest[:size]]
        return replies.connection(nodes, len(issues), key(rest[size - 1]) if rest[size:] else None)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        authorization = self.headers.get("authorization")
        reply = self.server.github.answer(self.path, authorization, sent and json.loads(sent))
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"content-length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
