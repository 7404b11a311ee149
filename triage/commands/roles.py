"""What `tracekb worker` and `tracekb beat` share."""

import sys
from collections.abc import Sequence

import click
from django.conf import settings

from triage.jobs.presence import is_present_here
from triage.pipeline.setup import prepare_base

check_option = click.option(
    "--check", is_flag=True, help="Start nothing, and fail unless one is at work on this machine."
)


def prepare_role(roles: Sequence[str], only_check: bool) -> None:
    if not settings.BROKER_URL:
        raise click.ClickException(
            "Set TRACEKB_BROKER_URL to your Redis. Without it, `tracekb serve` does all the work."
        )
    if only_check and not is_present_here(roles):
        raise click.ClickException(f"This machine has no heartbeat for {', '.join(roles)}.")
    if only_check:
        sys.exit(0)
    prepare_base()
