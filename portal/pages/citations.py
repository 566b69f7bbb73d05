"""Cites a recording, or a part of it, in APA style (7th edition), BibTeX and RIS."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils import translation

from ingest.description.date_display import format_date
from ingest.description.metadata import Metadata
from ingest.description.roles import format_role

CITATION_LANGUAGE = "en"
# People in these roles are part of a recording's content, and are not responsible for it.
UNCREDITED_ROLES = ("guest", "translator")
BIBTEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    # BibTeX counts escaped braces too, so an unbalanced one would end the field.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


@dataclass(frozen=True, slots=True)
class Citation:
    """Names are never inverted: Somali and Arabic names have no family name."""

    public_id: str
    metadata: Metadata
    institution_name: str
    url: str
    time_label: str = ""

    @property
    def roles_by_author(self) -> dict[str, str]:
        people = self.metadata.people or ()
        with translation.override(CITATION_LANGUAGE):
            return {name: format_role(role) for name, role in people if role not in UNCREDITED_ROLES}

    @property
    def date_parts(self) -> list[str]:
        """The year, month and day as far as they are certain; empty for an estimate or an interval."""
        match = re.fullmatch(r"(\d{4})(?:-(0\d|1[0-2])(?:-(\d\d))?)?", self.metadata.date or "")
        return [part for part in match.groups() if part] if match else []

    @property
    def date_text(self) -> str:
        with translation.override(CITATION_LANGUAGE):
            return format_date(self.metadata.date or "")


def format_apa(citation: Citation) -> str:
    metadata = citation.metadata
    authors = [f"{name} ({role})" if role else name for name, role in citation.roles_by_author.items()]
    author_text = ", & ".join(filter(None, [", ".join(authors[:-1]), *authors[-1:]]))
    date = citation.date_text or "n.d."
    if len(citation.date_parts) > 1:
        *day, month, year = date.split()
        date = " ".join([f"{year},", month, *day])
    description = ", ".join(filter(None, ["Audio recording", citation.time_label]))
    title = f"{metadata.title} [{description}]"
    location = " ".join(
        filter(None, [metadata.collection, metadata.identifier and f"({metadata.identifier})"])
    )
    source = ", ".join(filter(None, [location, citation.institution_name]))
    # Without an author, the title takes the author's position.
    elements = [author_text, f"({date})", title] if authors else [title, f"({date})"]
    sentences = (f"{element.removesuffix('.')}." for element in [*elements, source] if element)
    return " ".join([*sentences, citation.url])


def format_bibtex(citation: Citation) -> str:
    def escape_text(text: str | None) -> str:
        return " ".join((text or "").split()).translate(BIBTEX_ESCAPES)

    metadata = citation.metadata
    date_note = "" if citation.date_parts else citation.date_text
    notes = [date_note, metadata.collection, metadata.identifier, citation.time_label.replace("–", "--")]
    fields = {
        # Inner braces keep a name whole and a title's letter case.
        "author": " and ".join(f"{{{escape_text(name)}}}" for name in citation.roles_by_author),
        "title": f"{{{escape_text(metadata.title)}}}",
        "year": "".join(citation.date_parts[:1]),
        "date": "-".join(citation.date_parts),
        "howpublished": "Audio recording",
        "organization": citation.institution_name and f"{{{escape_text(citation.institution_name)}}}",
        "note": escape_text(", ".join(filter(None, notes))),
        "url": citation.url,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{raadi-{citation.public_id},\n{lines}}}\n"


def format_ris(citation: Citation) -> str:
    metadata = citation.metadata
    tags = [
        ("TY", "SOUND"),
        *(("AU", name) for name in citation.roles_by_author),
        ("TI", metadata.title),
        *(("T3", name) for name in metadata.series or ()),
        ("PY", "".join(citation.date_parts[:1])),
        ("DA", "/".join(citation.date_parts) or citation.date_text),
        ("PB", citation.institution_name),
        ("DB", metadata.collection),
        ("CN", metadata.identifier),
        ("LA", metadata.language),
        ("AB", metadata.description),
        *(("KW", name) for name in metadata.subjects or ()),
        ("N1", citation.time_label),
        ("UR", citation.url),
    ]
    return "".join(f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in tags if value) + "ER  - \r\n"


class CitationFormat(NamedTuple):
    content_type: str
    write: Callable[[Citation], str]


CITATION_FORMATS = {
    "bib": CitationFormat("application/x-bibtex", format_bibtex),
    "ris": CitationFormat("application/x-research-info-systems", format_ris),
}
