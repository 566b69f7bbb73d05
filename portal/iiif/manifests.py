"""Builds a recording's manifest, and the annotation pages of its transcript."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from ingest.audio.audio_stream import CONTENT_TYPE
from ingest.description.cataloging import read_metadata
from ingest.description.date_display import format_date
from ingest.description.metadata import Metadata
from ingest.models import Recording, Tier
from ingest.transcripts.chapters import list_public_chapters
from ingest.transcripts.passages import load_transcript
from portal.iiif import values
from portal.iiif.values import Document, LanguageMap, build_label, build_part_id, translate_label
from portal.pages.catalog_record import Field, Value, list_fields
from portal.pages.labels import format_language, format_transcript_status
from portal.pages.site import SiteIdentity
from portal.pages.transcript_markup import format_side_label
from portal.public_urls import PublicUrls

TIER_ROUTES = {Tier.SPEECH: "iiif:transcript", Tier.TRANSLATION: "iiif:translation"}
# The only vocabularies that `rights` allows. Their URIs use http.
RIGHTS_PATTERN = re.compile(
    r"https?://((?:creativecommons\.org/(?:licenses|publicdomain)|rightsstatements\.org/vocab)/[\w./-]+)",
    re.ASCII,
)


def build_manifest(recording: Recording, urls: PublicUrls) -> Document:
    """The caller has checked that the viewer may play `recording`."""
    public_id, metadata, site = recording.public_id, read_metadata(recording), SiteIdentity()
    label = build_label(recording.title)
    page = values.build_reference(urls.build_url("recording", public_id), "Text", label)
    institution_name = translate_label(lambda: site.name or "Raadi")
    manifest = {
        "@context": values.PRESENTATION_CONTEXT,
        **values.build_reference(urls.build_url("iiif:manifest", public_id), "Manifest", label),
        "summary": recording.description and build_label(values.protect_text(recording.description)),
        "metadata": _list_metadata(metadata),
        "rights": (match := RIGHTS_PATTERN.fullmatch(recording.rights)) and f"http://{match[1]}",
        "requiredStatement": recording.rights
        and {
            "label": translate_label(lambda: _("Rights")),
            "value": build_label(values.protect_text(recording.rights)),
        },
        "navDate": recording.earliest_date and f"{recording.earliest_date}T00:00:00Z",
        "provider": [values.build_reference(urls.build_url("home"), "Agent", institution_name)],
        "homepage": [page | {"format": "text/html"}],
        "service": values.build_search_services(urls.build_url("iiif:manifest_search", public_id)),
        "items": [_build_canvas(recording, urls)],
        "structures": _list_ranges(recording, urls),
    }
    if collection := recording.collection:
        collection_url = urls.build_url("iiif:collection", collection.slug)
        manifest["partOf"] = [
            values.build_reference(collection_url, "Collection", build_label(collection.name))
        ]
    return {name: value for name, value in manifest.items() if value}


def build_transcript_page(recording: Recording, tier: Tier, urls: PublicUrls) -> Document:
    public_id, annotations = recording.public_id, []
    segments = (segment for segment in load_transcript(recording, tier) if segment.text)
    for number, segment in enumerate(segments, 1):
        annotation = values.build_text_annotation(
            build_part_id(urls, public_id, f"{tier}/{number}"),
            segment.text,
            segment.language,
            values.build_fragment(urls, public_id, segment.start, segment.end),
        )
        annotations.append(
            annotation | {"label": build_label(segment.speaker)} if segment.speaker else annotation
        )
    page = _build_page(urls.build_url(TIER_ROUTES[tier], public_id), annotations)
    return {"@context": values.PRESENTATION_CONTEXT, **page}


def _list_metadata(metadata: Metadata) -> list[Document]:
    entries: dict[int, Document] = defaultdict(lambda: {"label": {}, "value": {}})
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            fields = [
                Field(_("Date"), [Value(format_date(metadata.date))] if metadata.date else []),
                Field(_("Language"), [Value(format_language(metadata.language or "und"))]),
                Field(_("Collection"), [Value(metadata.collection)] if metadata.collection else []),
                *list_fields(metadata),
            ]
        for index, field in enumerate(field for field in fields if field.values):
            texts = (f"{item.text} ({item.note})" if item.note else item.text for item in field.values)
            entries[index]["label"][code] = [field.label]
            entries[index]["value"][code] = list(map(values.protect_text, texts))
    for entry in entries.values():
        first_texts, *other_texts = entry["value"].values()
        if all(texts == first_texts for texts in other_texts):
            entry["value"] = {"none": first_texts}
    return list(entries.values())


def _build_canvas(recording: Recording, urls: PublicUrls) -> Document:
    """One canvas holds every side, because the access copy joins them on one timeline."""
    public_id, duration = recording.public_id, round(recording.duration, 3)
    get_id = partial(build_part_id, urls, public_id)

    def build_file_page(name: str, motivation: str, body: Document) -> Document:
        annotation = {"id": get_id(f"{name}/1"), "type": "Annotation", "motivation": motivation}
        return _build_page(get_id(name), [annotation | {"body": body, "target": get_id("canvas")}])

    audio = {"id": urls.build_url("audio", public_id), "type": "Sound", "format": CONTENT_TYPE}
    canvas = {
        **values.build_reference(get_id("canvas"), "Canvas", build_label(recording.title)),
        "duration": duration,
        "items": [build_file_page("audio", "painting", audio | {"duration": duration})],
    }
    tiers = [tier for tier in TIER_ROUTES if recording.passages.filter(tier=tier).exclude(text="").exists()]
    pages = [{"id": urls.build_url(TIER_ROUTES[tier], public_id), "type": "AnnotationPage"} for tier in tiers]
    if Tier.SPEECH in tiers:
        label = translate_label(lambda: format_transcript_status(recording.transcript_status))
        captions = values.build_reference(urls.build_url("transcript", public_id, "vtt"), "Text", label)
        captions |= {"format": "text/vtt", "language": recording.language}
        # Ramp reads only the first page, and only if it is embedded.
        return canvas | {"annotations": [build_file_page("captions", "supplementing", captions), *pages]}
    return canvas | {"annotations": [_build_page(get_id("captions"), []), *pages]} if pages else canvas


def _build_page(url: str, annotations: list[Document]) -> Document:
    return {"id": url, "type": "AnnotationPage", "items": annotations}


def _list_ranges(recording: Recording, urls: PublicUrls) -> list[Document]:
    """Return one table of contents for the chapters, and one for the sides if there are several."""

    def build_range(name: str, label: LanguageMap, items: Sequence[Document]) -> Document:
        range_id = build_part_id(urls, recording.public_id, name)
        return values.build_reference(range_id, "Range", label) | {"items": items}

    def build_span(name: str, label: LanguageMap, start: float, end: float) -> Document:
        fragment = values.build_fragment(urls, recording.public_id, start, end)
        return build_range(name, label, [{"id": fragment, "type": "Canvas"}])

    chapters = [
        build_span(f"chapters/{number}", build_label(chapter.title), chapter.start, chapter.end)
        | ({"summary": build_label(values.protect_text(chapter.summary))} if chapter.summary else {})
        for number, chapter in enumerate(list_public_chapters(recording), 1)
    ]
    masters = list(recording.masters.all())
    sides = [
        build_span(
            f"sides/{number}",
            translate_label(partial(format_side_label, number)),
            master.start,
            master.start + master.duration,
        )
        for number, master in enumerate(masters if len(masters) > 1 else [], 1)
    ]
    return [
        build_range(name, translate_label(lambda: _("Contents")), items)
        for name, items in (("chapters", chapters), ("sides", sides))
        if items
    ]
