"""Who may read, who may change the base, and how often."""

import ipaddress
import time
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.db import SessionStore
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse, JsonResponse, parse_cookie
from django.utils.crypto import constant_time_compare

from triage.models import Token

Handler = Callable[[HttpRequest], HttpResponse]
View = Callable[..., HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; font-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "x-original-")


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class ReadingAccess:
    """Guards every view that is not marked `login_not_required`, and signs API tokens in."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> HttpResponse | None:
        if not getattr(view, "login_required", True):
            return None
        if (secret := _bearer(request.headers.get("Authorization", ""))) is not None:
            if (user := _token_holder(secret)) is None:
                return _refusal("This token is not valid.")
            request.user = user
        if settings.PUBLIC or not is_exposed(request) or request.user.is_authenticated:
            return None
        if request.path.startswith("/api/") and "text/html" not in request.headers.get(
            "Accept", ""
        ):
            return _refusal("Send an API token as `Authorization: Bearer`.")
        return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")


def is_exposed(request: HttpRequest) -> bool:
    """Whether anyone but this machine's own users can reach the instance."""
    return (
        settings.LISTENS_BEYOND_LOOPBACK
        or settings.HAS_EXTERNAL_DATABASE
        or bool(settings.SITE_URL)
        or not is_loopback(request.META.get("REMOTE_ADDR", ""))
        or not is_loopback(urlsplit(f"//{request.get_host()}").hostname or "")
        or any(header.lower().startswith(_FORWARDING) for header in request.headers)
    )


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def staff_required(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
        if not request.user.is_staff:
            raise PermissionDenied("Only staff can change the base.")
        return view(request, *args, **kwargs)

    return guarded


def are_from_staff(authorization: str, cookie: str) -> bool:
    """Judges a request by these two headers, before it has all arrived."""
    close_old_connections()
    if secret := _bearer(authorization):
        return bool((user := Token.holder_of(secret)) and user.is_staff)
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(cookie).get(settings.SESSION_COOKIE_NAME))
    return get_user(request).is_staff


def is_over_limit(request: HttpRequest, action: str, per_minute: int) -> bool:
    """Counts this request. Each web node counts for itself."""
    key = f"{action}:{request.user.pk or _address(request)}:{int(time.time() // 60)}"
    cache.add(key, 0, timeout=120)
    return cache.incr(key) > per_minute


def searches_too_often(request: HttpRequest) -> bool:
    return is_exposed(request) and is_over_limit(request, "search", settings.SEARCHES_PER_MINUTE)


def _address(request: HttpRequest) -> str:
    """Behind a proxy, the last forwarded address is the only one that a client cannot forge."""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()[:45]
    return (settings.SITE_URL and forwarded.replace(" ", "")) or request.META.get("REMOTE_ADDR", "")


def _bearer(authorization: str) -> str | None:
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def _token_holder(secret: str) -> User | None:
    # Whoever can read the terminal token in the data folder can read the base itself.
    if secret and constant_time_compare(secret, settings.TERMINAL_TOKEN):
        return User(username="terminal")
    return Token.holder_of(secret)


def _refusal(detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
