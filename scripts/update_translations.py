"""Extracts the interface's strings into the .po catalogs, then compiles each into its .mo file.

Run it after changing a marked string or a translation. It needs GNU gettext.
"""

import os
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

REPOSITORY_ROOT = Path(__file__).resolve().parent.parent
SOURCE_DIRECTORIES = ("ingest", "portal", "templates")


def main() -> None:
    os.chdir(REPOSITORY_ROOT)
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    ignored_names = [path.name for path in REPOSITORY_ROOT.iterdir() if path.name not in SOURCE_DIRECTORIES]
    ignored_patterns = [f"{name}/*" for name in ignored_names]
    languages = [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
    # Line numbers would change the catalogs with every edit of the code.
    options = {"add_location": "file", "no_obsolete": True, "no_wrap": True}
    call_command("makemessages", locale=languages, ignore_patterns=ignored_patterns, **options)
    call_command("compilemessages", ignore_patterns=ignored_names)


if __name__ == "__main__":
    main()
