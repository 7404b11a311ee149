import sys

import click
from django.conf import settings
from django.db import Error

from triage.commands.display import plain
from triage.diagnosis import Finding, Loaded, diagnose
from triage.diagnosis.node import database_address
from triage.models import Space
from triage.pipeline.setup import prepare_base
from triage.vectors import DEFAULT_MODEL, ModelUnavailable, load_encoder

WIDTH = 17


@click.command()
def command() -> None:
    """Check the set-up, and say what to do about each problem. Fails if there is one."""
    findings = _findings()
    for finding in findings:
        mark = click.style("PROBLEM", fg="red") if finding.advice else "ok".ljust(7)
        click.echo(f"{mark} {finding.subject:{WIDTH}}{' '.join(plain(finding.state).split())}")
        if finding.advice:
            click.echo(f"{'':{8 + WIDTH}}{finding.advice}")
    sys.exit(any(finding.advice for finding in findings))


def _findings() -> list[Finding]:
    try:
        prepare_base()
        return diagnose(_load_model())
    except Error as error:
        advice = (
            "Start PostgreSQL, or correct TRACEKB_DATABASE_URL."
            if settings.HAS_EXTERNAL_DATABASE
            else "Check that its disk has room. If the file is damaged, restore a backup."
        )
        return [Finding("Database", f"{database_address()} fails: {error}", advice)]


def _load_model() -> Loaded:
    active = Space.objects.filter(is_active=True).first()
    model = active.model if active else settings.MODEL or DEFAULT_MODEL
    try:
        return Loaded(model, load_encoder(model, settings.DEVICE).device)
    except ModelUnavailable as error:
        return Loaded(model, error=str(error))
