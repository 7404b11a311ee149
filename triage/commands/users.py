import click
from django.contrib.auth.models import User

from triage.pipeline.setup import ADMIN, admin_user, prepare_base


def existing_user(username: str) -> User:
    prepare_base()
    user = admin_user() if username == ADMIN else User.objects.filter(username=username).first()
    if user is None:
        raise click.ClickException(f"There is no user named {username!r}.")
    return user
