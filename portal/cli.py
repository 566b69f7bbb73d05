"""The `raadi` entry point. It imports a command's module only when that command runs."""

import errno
import importlib
import io
import sys
from typing import Any

import click

# The summaries live here so that `raadi --help` imports no command.
COMMAND_SUMMARIES = {
    "demo": "Serve a portal with sample recordings.",
    "serve": "Serve the portal and run its background jobs.",
    "ingest": "Add recordings to the archive and make them searchable.",
    "search": "Search the archive, private recordings included.",
    "list": "List the archive's recordings.",
    "publish": "Make recordings visible to visitors.",
    "unpublish": "Hide recordings from visitors.",
    "password": "Set the password of a staff account, such as a lost administrator's.",
    "token": "Create, list and revoke API tokens.",
    "export": "Write the catalog, or a BagIt bag of recordings.",
    "verify": "Check the archive's files, database and search index.",
    "quality": "Print the faults found in recordings' audio.",
    "relink": "Find referenced masters that have moved.",
    "reindex": "Rebuild the search index from the database.",
    "transcribe": "Decode an audio file without touching the archive.",
    "align": "Give word times to an existing transcript.",
    "convert": "Print a transcript in another format.",
    "evaluate": "Measure a recognizer's error rates on a manifest.",
    "text": "Normalize text, or print its roots, stems or phones.",
    "segment": "Split Arabic dialogue into morphemes and discursive units.",
    "model": "Download or build recognition models.",
}

# The base class of each package's user-correctable errors, by name so that no package is imported.
USER_ERROR_CLASSES = {
    "asr.errors.SpeechError",
    "django.db.utils.OperationalError",  # A full disk, or a database that stays locked.
    "ingest.errors.ArchiveError",
    "languages.errors.LanguageError",
    "search.errors.SearchError",
}


def is_user_error(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno != errno.EPIPE  # Click exits quietly when stdout's reader has gone.
    return any(f"{base.__module__}.{base.__name__}" in USER_ERROR_CLASSES for base in type(error).__mro__)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_SUMMARIES:
            return None
        return getattr(importlib.import_module(f"portal.commands.{cmd_name}"), f"{cmd_name}_command")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMAND_SUMMARIES.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if is_user_error(error):
                raise click.ClickException(str(error)) from error
            raise


@click.group("raadi", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="raadi")
def cli() -> None:
    """Search radio and oral-heritage archives by what is said in them.

    The archive is stored in the directory that RAADI_HOME names.
    """
    from portal.environment import configure_languages

    configure_languages()


def main() -> None:
    # Redirected output on Windows defaults to a code page that cannot encode Arabic.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli()
