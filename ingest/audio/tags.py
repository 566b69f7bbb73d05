"""Turns a file's BWF, RIFF, ID3, MP4 or Vorbis tags, under FFmpeg's names, into metadata."""

import re
from collections.abc import Mapping

from asr.text_files import decode_text
from ingest.description.metadata import Metadata, Person

# What recorders and CD rippers write when a person typed nothing.
PLACEHOLDER_PATTERN = re.compile(
    r"(untitled|unknown( \w+)?|no title|sans titre|inconnu|other"
    r"|(audio ?)?track|piste|(new )?recording)?[\W\d_]*",
    re.IGNORECASE,
)
# Field recorders fill the BWF description with lines such as sTAKE=3. Only their note is text.
RECORDER_FIELD_PATTERN = re.compile(r"^[a-z]NOTE=|^[a-z][A-Z][A-Z\d]*=.*$", re.MULTILINE)
ROLE_TAGS = {"artist": "", "performer": "performer", "composer": "composer"}


def convert_tags(tags: Mapping[str, str]) -> Metadata:
    """The values are not validated: ingest.description.cataloging.fill_empty_metadata drops invalid ones."""
    values = {name: _decode_value(value) for name, value in tags.items()}

    def get_text(*names: str) -> str | None:
        texts = (values.get(name, "") for name in names)
        return next((text for text in texts if not PLACEHOLDER_PATTERN.fullmatch(text)), None)

    def get_names(name: str) -> tuple[str, ...] | None:
        """FFmpeg joins a repeated Vorbis comment with semicolons."""
        return tuple(part.strip() for part in text.split(";")) if (text := get_text(name)) else None

    # FFmpeg appends an ID3 comment's language, and its descriptor if it has one: comment-iTunNORM-eng.
    comment_names = [name for name in values if re.fullmatch(r"comments?(-\w{3})?", name)]
    description = RECORDER_FIELD_PATTERN.sub("", get_text("description", *comment_names) or "").strip()
    people = [Person(name, role) for tag, role in ROLE_TAGS.items() for name in get_names(tag) or ()]
    date = re.match(r"[12]\d{3}([-:/.]\d\d){0,2}", values.get("date", ""))
    return Metadata(
        title=get_text("title"),
        description=description or None,
        series=get_names("album"),
        people=tuple(people) or None,
        genres=get_names("genre"),
        subjects=get_names("isbj"),
        places=get_names("location") if re.search(r"[^\W\d]", values.get("location", "")) else None,
        date=re.sub(r"\D", "-", date[0]) if date else None,
        rights=get_text("copyright", "license"),
        source_carrier=get_text("isrf"),
    )


def _decode_value(value: str) -> str:
    """RIFF and BWF text declares no encoding, and PyAV escapes the bytes that are not UTF-8."""
    if re.search("[\udc80-\udcff]", value):
        try:
            value = decode_text(value.encode("utf-8", "surrogateescape"))
        except UnicodeError:
            return ""
    return "\n".join(value.splitlines()).strip()
