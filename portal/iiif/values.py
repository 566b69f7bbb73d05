"""The values that IIIF documents share: language maps, references and annotations."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.html import format_html

from portal.pages.media_fragments import TimeRange
from portal.public_urls import PublicUrls

PRESENTATION_CONTEXT = "http://iiif.io/api/presentation/3/context.json"
MIN_FRAGMENT_DURATION = 0.02  # A media fragment must end after its start, at a precision of 0.01 s.

Document = dict[str, Any]
LanguageMap = dict[str, list[str]]


def build_label(text: str) -> LanguageMap:
    """For text whose language is not known."""
    return {"none": [text]}


def translate_label(get_text: Callable[[], object]) -> LanguageMap:
    """Call `get_text` in each interface language."""
    label = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            label[code] = [str(get_text())]
    return label


def protect_text(text: str) -> str:
    """A viewer reads a summary or metadata value that starts with "<" as HTML."""
    return format_html("<span>{}</span>", text) if text.lstrip().startswith("<") else text


def build_reference(url: str, type_name: str, label: LanguageMap) -> Document:
    return {"id": url, "type": type_name, "label": label}


def build_search_services(url: str) -> list[Document]:
    return [{"id": url, "type": "SearchService2"}]


def build_part_id(urls: PublicUrls, public_id: str, name: str) -> str:
    """Return the URI of a part of a manifest. It identifies the part, and is not served."""
    return f"{urls.build_url('iiif:manifest', public_id).rpartition('/')[0]}/{name}"


def build_fragment(urls: PublicUrls, public_id: str, start: float, end: float) -> str:
    time_range = TimeRange(start, max(end, start + MIN_FRAGMENT_DURATION))
    return f"{build_part_id(urls, public_id, 'canvas')}#t={time_range}"


def build_text_annotation(url: str, text: str, language: str, target: str | Document) -> Document:
    body = {"type": "TextualBody", "value": text, "format": "text/plain"}
    return {
        "id": url,
        "type": "Annotation",
        "motivation": "supplementing",
        "body": body | {"language": language} if language else body,
        "target": target,
    }
