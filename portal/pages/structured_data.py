"""Describes a recording to search engines, as a schema.org AudioObject in JSON-LD."""

import json

from django.utils.safestring import SafeString, mark_safe

from ingest.audio.audio_stream import CONTENT_TYPE
from ingest.description.metadata import Metadata
from ingest.models import Recording

# No stored text can close the script element or open a comment in it.
SCRIPT_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


def serialize_audio_object(
    recording: Recording, metadata: Metadata, *, page_url: str, audio_url: str, institution_name: str
) -> SafeString:
    """Return the content of a script element. `audio_url` is empty if the viewer may not listen."""

    def list_things(type_name: str, *names: str) -> list[dict[str, str]]:
        return [{"@type": type_name, "name": name} for name in dict.fromkeys(names) if name]

    # Only these EDTF forms are ISO 8601 dates.
    is_plain_date = recording.date.replace("-", "").isdecimal() and recording.date[5:7] <= "12"
    properties = {
        "@context": "https://schema.org",
        "@type": "AudioObject",
        "url": page_url,
        "name": recording.title,
        "alternateName": list((metadata.other_titles or {}).values()),
        "description": recording.description,
        "identifier": recording.identifier or recording.public_id,
        "inLanguage": [recording.language, *(metadata.other_languages or ())],
        "dateCreated": recording.date if is_plain_date else "",
        "uploadDate": recording.created_at.date().isoformat(),
        "duration": f"PT{round(recording.duration)}S" if recording.duration else "",
        "contentUrl": audio_url,
        "encodingFormat": CONTENT_TYPE if audio_url else "",
        "genre": metadata.genres,
        "keywords": metadata.subjects,
        "contributor": list_things("Person", *(person.name for person in metadata.people or ())),
        "contentLocation": list_things("Place", *(metadata.places or ())),
        "isPartOf": list_things("Collection", metadata.collection or "")
        + list_things("CreativeWorkSeries", *(metadata.series or ())),
        "publisher": list_things("Organization", institution_name),
        "copyrightNotice": recording.rights,
    }
    stated_properties = {name: value for name, value in properties.items() if value}
    return mark_safe(json.dumps(stated_properties, ensure_ascii=False).translate(SCRIPT_ESCAPES))
