"""Requests to one GitHub host: retries, rate limits, and a token that goes nowhere else."""

import re
from collections.abc import Callable, Container
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from triage.dumps.values import Json, line, mapping, objects

NO_TOKEN_NOTICE = (
    "Without a token GitHub allows 60 requests an hour, so sync is slow and sees only public "
    "repositories. Set TRACEKB_GITHUB_TOKEN."
)
API_VERSION = "2022-11-28"

_ATTEMPTS = 4
_LONGEST_SLEEP = 10
_FIRST_BACK_OFF = 60
_LONGEST_WAIT = 3600
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class SyncError(Exception):
    """Its message is for the admin, and never holds the token."""


class Overloaded(SyncError):
    """A query that was too heavy for GitHub; a smaller one may pass."""


class RateLimited(Exception):
    """Nothing is wrong: go on from the last cursor at `until`."""

    def __init__(self, until: datetime, is_guess: bool = False) -> None:
        super().__init__(until)
        self.until = until
        self.is_guess = is_guess

    def __str__(self) -> str:
        return f"GitHub's rate limit is reached until {self.until:%H:%M} UTC."


def back_off(times_before: int) -> datetime:
    seconds = min(_FIRST_BACK_OFF * 2**times_before, _LONGEST_WAIT)
    return datetime.now(UTC) + timedelta(seconds=seconds)


class Client:
    def __init__(self, api_url: str, token: str, sleep: Callable[[float], None]) -> None:
        self._token = token.strip()
        self._root = _checked_root(api_url, self._token)
        self._sleep = sleep
        self.has_token = bool(self._token)
        headers = {
            "Accept": "application/vnd.github+json",
            "User-Agent": "tracekb",
            "X-GitHub-Api-Version": API_VERSION,
        }
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        is_remote = self._root.host not in _LOOPBACK
        self._http = httpx.Client(headers=headers, timeout=30, trust_env=is_remote)

    def close(self) -> None:
        self._http.close()

    def get(self, link: str, accept: Container[int] = ()) -> httpx.Response:
        """`link` is a path below the API's root, or a URL that GitHub gave."""
        url = self._within_host(self._root, link)
        for _ in range(_ATTEMPTS):
            response = self._send("GET", url)
            if response.status_code in accept or response.status_code == 200:
                return response
            if not response.has_redirect_location:
                break
            url = self._within_host(url, response.headers["location"])
        raise self._refusal(response)

    def query(self, query: str, variables: Json, can_shrink: bool = False) -> Json:
        url = self._root.join("../graphql" if self._root.path.endswith("/v3/") else "graphql")
        response = self._send("POST", url, {"query": query, "variables": variables}, can_shrink)
        if response.status_code != 200:
            raise self._refusal(response)
        return mapping(body(response))

    def quote(self, message: object) -> str:
        """What a server said, fit to show."""
        said = line(message)
        return (said.replace(self._token, "[token]") if self._token else said)[:300]

    def _send(
        self, method: str, url: httpx.URL, payload: Json | None = None, can_shrink: bool = False
    ) -> httpx.Response:
        for attempt in range(1, _ATTEMPTS + 1):
            pause: float = 2 ** (attempt - 1)
            try:
                response = self._http.request(method, url, json=payload)
            except httpx.HTTPError as error:
                if can_shrink and isinstance(error, httpx.ReadTimeout):
                    raise Overloaded from None
                problem = f"cannot be reached ({self.quote(str(error)) or type(error).__name__})"
            else:
                if limit := _rate_limit(response):
                    pause = (limit.until - datetime.now(UTC)).total_seconds()
                    if pause > _LONGEST_SLEEP or attempt == _ATTEMPTS:
                        raise limit
                elif response.status_code < 500:
                    return response
                elif can_shrink and response.status_code in (502, 504):
                    raise Overloaded
                problem = f"keeps failing with status {response.status_code}"
            if attempt < _ATTEMPTS:
                self._sleep(max(pause, 1))
        raise SyncError(f"{self._root.host} {problem}. The next sync goes on from here.")

    def _within_host(self, base: httpx.URL, link: str) -> httpx.URL:
        try:
            url = base.join(link)
        except httpx.InvalidURL:
            raise SyncError("GitHub sent a link that is not a URL.") from None
        if (url.scheme, url.netloc, url.userinfo) != (self._root.scheme, self._root.netloc, b""):
            raise SyncError(
                f"GitHub pointed to another host ({self.quote(url.host)}), which is not followed. "
                "Check TRACEKB_GITHUB_URL."
            )
        return url

    def _refusal(self, response: httpx.Response) -> SyncError:
        access = "that TRACEKB_GITHUB_TOKEN may read its issues"
        advice = {
            401: "Set TRACEKB_GITHUB_TOKEN to a valid token.",
            403: f"Check {access}.",
            404: f"Check the name, TRACEKB_GITHUB_URL, and for a private repository {access}.",
            410: f"If API version {API_VERSION} is retired, upgrade tracekb.",
        }.get(response.status_code, "")
        said = self.quote(_details(response).get("message") or response.reason_phrase)
        return SyncError(f"GitHub answered {response.status_code} ({said}). {advice}".strip())


def body(response: httpx.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise SyncError(
            "The server did not answer in JSON. TRACEKB_GITHUB_URL must be the address of the "
            "API, which for Enterprise Server ends in /api/v3."
        ) from None


def _checked_root(api_url: str, token: str) -> httpx.URL:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(?:/[\w./-]*)?", api_url.strip(), re.ASCII):
        raise SyncError("TRACEKB_GITHUB_URL must be an http(s) address with no login in it.")
    if not re.fullmatch(r"[!-~]*", token):
        raise SyncError("TRACEKB_GITHUB_TOKEN holds a space or a character that no token has.")
    try:
        root = httpx.URL(api_url.strip().rstrip("/") + "/")
    except httpx.InvalidURL:
        raise SyncError("TRACEKB_GITHUB_URL has a wrong host or port.") from None
    if token and root.scheme == "http" and root.host not in _LOOPBACK:
        raise SyncError("TRACEKB_GITHUB_URL must use https, or the token would travel in the open.")
    return root


def _details(response: httpx.Response) -> Json:
    try:
        return mapping(response.json())
    except ValueError:
        return {}


def _rate_limit(response: httpx.Response) -> RateLimited | None:
    """GitHub signals a limit with 403 or 429, and in GraphQL also with 200."""
    status, headers = response.status_code, response.headers
    if status == 200 and response.request.method == "POST" and b'"errors"' in response.content:
        errors = objects(_details(response).get("errors"))
        said = " ".join(f"{error.get('type')} {error.get('message')}" for error in errors)
        if not re.search("rate.limit", said, re.IGNORECASE):
            return None
    elif status not in (403, 429):
        return None
    now = datetime.now(UTC)
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return RateLimited(now + timedelta(seconds=min(int(seconds), 24 * _LONGEST_WAIT)))
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        wait = min(max(int(reset) - now.timestamp(), 0), _LONGEST_WAIT) + 1
        return RateLimited(now + timedelta(seconds=wait))
    if status != 403 or re.search("rate limit|abuse", response.text, re.IGNORECASE):
        return RateLimited(back_off(0), is_guess=True)
    return None
