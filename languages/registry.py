"""Find the package of a language code and load it on first use.

A language package declares `CODES` in its `__init__` (the canonical code first) and `LANGUAGE_CLASS` in
its `language` module.
"""

import hashlib
import os
import pkgutil
import re
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

from languages.language import Language

_PACKAGE_DIRECTORY = Path(__file__).parent
_spelling_directory: Path | None = None


def set_spelling_directory(directory: Path | None) -> None:
    """Make `get_language(code)` use `directory`/<code>.tsv, if it exists, as its spelling table."""
    global _spelling_directory
    _spelling_directory = directory


def get_spelling_path(code: str) -> Path | None:
    """Return where the archive's own table for `code` belongs, whether or not it exists."""
    return _spelling_directory and _join_spelling_path(_spelling_directory, code)


def get_language(code: str) -> Language:
    """Return the language of `code`, such as "so", "som" or "so-DJ"; the generic one if it has no package."""
    canonical_code = resolve_language_code(code)
    spelling_path = get_spelling_path(canonical_code)
    # os.access is faster than Path.is_file for a missing file, and a query makes many calls.
    if spelling_path and os.access(spelling_path, os.F_OK):
        # Keying on the modification time lets a running server see a newly installed table.
        return _load_language(canonical_code, spelling_path, spelling_path.stat().st_mtime_ns)
    return _load_language(canonical_code, None, 0)


def list_languages() -> list[Language]:
    """Return the languages that have a package, ordered by code."""
    return [get_language(code) for code in sorted({code for _, code in _discover_packages().values()})]


def get_analysis_version() -> str:
    """Return a digest that changes whenever the analysis of any language could change."""
    digest = hashlib.sha256(_hash_installation())
    for path in sorted(_spelling_directory.glob("*.tsv")) if _spelling_directory else ():
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _hash_installation() -> bytes:
    """Hash the code and tables of this package and the version of the Snowball stemmers."""
    import Stemmer

    digest = hashlib.sha256(Stemmer.version().encode())
    for pattern in ("*.py", "*/*.py", "*/*.tsv", "*/*.txt"):
        for path in sorted(_PACKAGE_DIRECTORY.glob(pattern), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()


@lru_cache(256)
def resolve_language_code(code: str) -> str:
    """Return the code of `get_language(code)` without loading the language."""
    # Only letters and digits remain, because the result becomes a file name.
    primary_subtag = re.split("[^a-z0-9]", code.strip().lower())[0]
    return _discover_packages().get(primary_subtag, ("", primary_subtag))[1]


@lru_cache(256)
def _join_spelling_path(directory: Path, code: str) -> Path:
    return directory / f"{resolve_language_code(code)}.tsv"


@lru_cache(32)
def _load_language(code: str, spelling_path: Path | None, modification_time: int) -> Language:
    if code not in _discover_packages():
        return Language(code, spelling_path)
    package_name, _ = _discover_packages()[code]
    return import_module(f"{package_name}.language").LANGUAGE_CLASS(code, spelling_path)


@cache
def _discover_packages() -> dict[str, tuple[str, str]]:
    """Map each declared code to its package name and canonical code."""
    packages: dict[str, tuple[str, str]] = {}
    for module in pkgutil.iter_modules([str(_PACKAGE_DIRECTORY)], "languages."):
        if module.ispkg and (codes := getattr(import_module(module.name), "CODES", ())):
            packages.update(dict.fromkeys(codes, (module.name, codes[0])))
    return packages
