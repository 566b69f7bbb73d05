"""The descriptive metadata of a recording as a plain value, and its validation. Imports no Django."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ingest.description.language_codes import find_language_code
from ingest.description.role_names import normalize_role
from ingest.description.written_dates import normalize_date
from ingest.errors import MetadataError

MAX_NAME_LENGTH = 255
MAX_TITLE_LENGTH = 500
MAX_ROLE_LENGTH = 100
MAX_TEXT_LENGTH = 32_000  # A spreadsheet's cell holds 32,767 characters.
MAX_VALUE_COUNT = 1000  # Per field.
# Control characters, lone surrogates and byte order marks: XML or a database column rejects them.
NON_TEXT_CHARACTER = re.compile("[\0-\x08\x0e-\x1b\ud800-\udfff\ufeff\ufffe\uffff]")


class Person(NamedTuple):
    name: str
    role: str = ""  # A key of ingest.description.role_names.ROLE_SYNONYMS, or free text.


@dataclass(frozen=True, slots=True)
class Metadata:
    """A field that is None is not stated, and leaves the stored value. An empty value clears it."""

    identifier: str | None = None
    title: str | None = None
    other_titles: Mapping[str, str] | None = None  # By language code.
    description: str | None = None
    collection: str | None = None
    series: tuple[str, ...] | None = None
    people: tuple[Person, ...] | None = None
    genres: tuple[str, ...] | None = None
    subjects: tuple[str, ...] | None = None
    places: tuple[str, ...] | None = None
    language: str | None = None
    other_languages: tuple[str, ...] | None = None
    date: str | None = None
    rights: str | None = None
    source_carrier: str | None = None
    extra_fields: Mapping[str, str] | None = None  # By column header.

    def get_stated_values(self) -> dict[str, Any]:
        return {name: value for name in FIELD_NAMES if (value := getattr(self, name)) is not None}


FIELD_NAMES = tuple(field.name for field in fields(Metadata))


def clean_metadata(metadata: Metadata) -> Metadata:
    """Return `metadata` as it is stored, with EDTF dates and language codes. Raise MetadataError."""
    return Metadata(
        **{name: clean_value(name, value) for name, value in metadata.get_stated_values().items()}
    )


def clean_value(field_name: str, value: Any) -> Any:
    try:
        if not isinstance(value, str) and len(value) > MAX_VALUE_COUNT:
            raise ValueError(f"has {len(value)} values; the limit is {MAX_VALUE_COUNT}")
        return FIELD_CLEANERS[field_name](value)
    except ValueError as error:
        raise MetadataError(f"{field_name} {error}", field_name) from error


def clean_characters(text: str) -> str:
    return unicodedata.normalize("NFC", NON_TEXT_CHARACTER.sub("", text))


def _check_length(text: str, max_length: int) -> str:
    if len(text) > max_length:
        raise ValueError(f"{text[:30]!r}... has {len(text)} characters; the limit is {max_length}")
    return text


@lru_cache(4096)
def _clean_line(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    return _check_length(" ".join(clean_characters(text).split()), max_length)


def _clean_text(text: str) -> str:
    return _check_length("\n".join(clean_characters(text).splitlines()).strip(), MAX_TEXT_LENGTH)


def _clean_title(text: str) -> str:
    if title := _clean_line(text, MAX_TITLE_LENGTH):
        return title
    raise ValueError("must not be empty")


def _clean_language(text: str) -> str:
    if code := find_language_code(text):
        return code
    raise ValueError(f"{text[:50]!r} is not a language name or a code such as so, aa, ar or fr")


def _clean_values(clean_item: Callable[[str], str], values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean_item, filter(str.strip, values)))))


def _clean_people(people: Iterable[Person]) -> tuple[Person, ...]:
    cleaned = (
        Person(_clean_line(name), normalize_role(_clean_line(role, MAX_ROLE_LENGTH))) for name, role in people
    )
    return tuple(dict.fromkeys(person for person in cleaned if person.name))


def _clean_titles(titles: Mapping[str, str]) -> dict[str, str]:
    return {_clean_language(code): _clean_title(title) for code, title in titles.items() if title.strip()}


def _clean_extra_fields(extra_fields: Mapping[str, str]) -> dict[str, str]:
    cleaned = {
        _clean_line(name): text for name, value in extra_fields.items() if (text := _clean_text(value))
    }
    if "" in cleaned:
        raise ValueError(f"has no name for the value {cleaned[''][:30]!r}")
    return cleaned


FIELD_CLEANERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("identifier", "collection", "source_carrier"), _clean_line),
    **dict.fromkeys(("description", "rights"), _clean_text),
    **dict.fromkeys(("series", "genres", "subjects", "places"), partial(_clean_values, _clean_line)),
    "title": _clean_title,
    "other_titles": _clean_titles,
    "people": _clean_people,
    "language": _clean_language,
    "other_languages": partial(_clean_values, _clean_language),
    "date": normalize_date,
    "extra_fields": _clean_extra_fields,
}
