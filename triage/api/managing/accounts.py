"""Superusers manage users and all tokens; other staff only their own tokens."""

from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Body, Query, Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from triage.api.managing.fields import Id, Text, Window
from triage.api.staff import problems
from triage.models import Token
from triage.search.managing import managed_tokens

router = Router(tags=["accounts"])


class UserChanges(BaseModel, extra="forbid"):
    password: Text | None = Field(None, max_length=1000)
    email: Text | None = None
    is_active: bool | None = None
    is_staff: bool | None = None
    is_superuser: bool | None = None


class UserIn(UserChanges):
    """Without a password, the user gets in by tokens alone."""

    username: Text


class UserOut(BaseModel, from_attributes=True):
    id: int
    username: str
    email: str
    is_active: bool
    is_staff: bool
    is_superuser: bool
    last_login: datetime | None


class TokenIn(BaseModel, extra="forbid"):
    name: Text = Field("", max_length=100, description="What it is for.")
    user_id: Id | None = Field(None, description="Whose it is; the caller's if left out.")


class TokenOut(BaseModel, from_attributes=True):
    id: int
    name: str
    user_id: int
    created_at: datetime


class NewTokenOut(TokenOut):
    secret: str = Field(description="Shown only this once.")


@router.get("/users", response={200: list[UserOut], **problems(422)})
def list_users(request: HttpRequest, window: Query[Window]) -> Any:
    _require_superuser(request)
    return User.objects.order_by("username")[window.rows()]


@router.post("/users", response={201: UserOut, **problems(400, 422)})
def add_user(request: HttpRequest, facts: Body[UserIn]) -> Status[User]:
    _require_superuser(request)
    user = User()
    user.set_unusable_password()
    return Status(201, _saved(user, facts))


@router.patch("/users/{id}", response={200: UserOut, **problems(400, 404, 409, 422)})
def change_user(request: HttpRequest, id: Id, changes: Body[UserChanges]) -> User:
    takes_rights = False in (changes.is_active, changes.is_staff, changes.is_superuser)
    return _saved(_user(request, id, takes_rights), changes)


@router.delete("/users/{id}", response={204: None, **problems(404, 409, 422)})
def delete_user(request: HttpRequest, id: Id) -> Status[None]:
    _user(request, id, takes_rights=True).delete()
    return Status(204, None)


@router.get("/tokens", response={200: list[TokenOut], **problems(422)})
def list_tokens(request: HttpRequest, window: Query[Window]) -> Any:
    return managed_tokens(request.user).order_by("pk")[window.rows()]


@router.post("/tokens", response={201: NewTokenOut, **problems(400, 404, 422)})
def issue_token(request: HttpRequest, facts: Body[TokenIn]) -> Status[NewTokenOut]:
    holder = request.user.pk if facts.user_id is None else facts.user_id
    if holder != request.user.pk:
        _require_superuser(request)
    token = Token(user=get_object_or_404(User, pk=holder), name=facts.name)
    secret = token.issue()
    return Status(201, NewTokenOut(secret=secret, **TokenOut.model_validate(token).model_dump()))


@router.delete("/tokens/{id}", response={204: None, **problems(404, 422)})
def revoke_token(request: HttpRequest, id: Id) -> Status[None]:
    get_object_or_404(managed_tokens(request.user), pk=id).delete()
    return Status(204, None)


def _require_superuser(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise HttpError(403, "Only a superuser can manage other users.")


def _user(request: HttpRequest, pk: int, takes_rights: bool) -> User:
    _require_superuser(request)
    if takes_rights and pk == request.user.pk:
        raise HttpError(409, "Only another superuser can take your rights away.")
    return get_object_or_404(User, pk=pk)


def _saved(user: User, changes: UserChanges) -> User:
    for name, value in changes.model_dump(exclude={"password"}, exclude_none=True).items():
        setattr(user, name, value)
    try:
        if changes.password is not None:
            validate_password(changes.password, user)
            user.set_password(changes.password)
        user.full_clean()
    except ValidationError as error:
        raise HttpError(422, " ".join(error.messages)) from None
    user.save()
    return user
