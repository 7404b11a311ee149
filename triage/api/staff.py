"""Lets staff into an operation: by a token, or by a session with its CSRF token."""

from typing import Any

from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer, SessionAuth

from triage.api.schemas import Problem


class StaffToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Any:
        return _staff(request)  # triage.access has signed the token's holder in


class StaffSession(SessionAuth):
    def __call__(self, request: HttpRequest) -> Any:
        is_signed_in = request.user.is_authenticated and super().__call__(request)
        return _staff(request) if is_signed_in else None


STAFF = [StaffToken(), StaffSession()]


def problems(*statuses: int) -> dict[frozenset[int], type[Problem]]:
    """These, and the refusals that any operation for staff can give."""
    return {frozenset({401, 403, *statuses}): Problem}


def _staff(request: HttpRequest) -> Any:
    if not request.user.is_staff:
        raise HttpError(403, "Only staff can change the base.")
    return request.user
