#!/usr/bin/env python
"""Runs every `raadi` command, and Django's own management commands."""

import sys

from portal import cli


def main() -> None:
    if len(sys.argv) > 1 and sys.argv[1] in cli.COMMAND_SUMMARIES:
        cli.main()
        return

    from django.core.management import execute_from_command_line

    from portal.bootstrap import prepare_home_directory

    prepare_home_directory()
    if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
        cli.cli(["--help"], standalone_mode=False)
    execute_from_command_line()


if __name__ == "__main__":
    main()
