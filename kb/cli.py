"""The `tracekb` command. A command's module loads only when it runs, so help comes at once."""

import io
import os
import sys
from importlib import import_module

import click

COMMANDS = {
    "serve": "Set the base up, serve pages and API, and run jobs.",
    "search": "Look up the failure in a file or standard input.",
    "run": "Run a command, and look its failure up if it fails.",
    "import": "Import issue dumps from files, folders or standard input.",
    "sync": "Sync a repository's issues from GitHub.",
    "export": "Write the whole base to a file that `import` reads back.",
    "stats": "Count what the base holds.",
    "password": "Give a user a new random password.",
    "token": "Issue an API token.",
    "recluster": "Group all failures and find their types again.",
    "reindex": "Build this node's indexes again from the database.",
    "worker": "Run a Celery worker.",
    "beat": "Run Celery's schedule.",
    "doctor": "Check the set-up, and say what to do about each problem.",
}
CLIENTS = ("search", "run")  # they need no Django while a server answers


class Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))
        formatter.write_paragraph()
        formatter.write_text("Django's own commands work too: `tracekb help` lists them.")

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in CLIENTS:
            import_module("django").setup()
        if cmd_name not in COMMANDS:
            return _django_command(cmd_name)
        command: click.Command = import_module(f"triage.commands.{cmd_name}").command
        command.help = command.help or COMMANDS[cmd_name]
        return command


def _django_command(name: str) -> click.Command | None:
    from django.core.management import execute_from_command_line, get_commands

    if name not in ("help", *get_commands()):
        return None

    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def command(arguments: tuple[str, ...]) -> None:
        execute_from_command_line(["tracekb", name, *arguments])

    return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tracekb")
def tracekb() -> None:
    """Paste an error; get the thread that dealt with it and the comment that fixed it."""


def main() -> None:
    from django.core.exceptions import ImproperlyConfigured

    os.environ["DJANGO_SETTINGS_MODULE"] = "kb.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # on Windows, a pipe has a narrow encoding
    try:
        sys.exit(tracekb.main(prog_name="tracekb", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Stopped.", 130)
    except (ImproperlyConfigured, OSError) as error:
        _fail(str(error), 1)
    except Exception as error:
        if not isinstance(error, import_module("django.db").OperationalError):
            raise
        _fail(f"The database failed: {error}", 1)


def _fail(message: str, status: int) -> None:
    click.echo(f"tracekb: {' '.join(message.split())}", err=True)
    sys.exit(status)


if __name__ == "__main__":
    main()
