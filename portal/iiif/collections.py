"""Builds the IIIF collections through which a client reaches every manifest."""

import math

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from ingest.models import Collection, Recording
from ingest.retrieval.harvesting import get_collections
from portal.iiif import values
from portal.iiif.values import Document, LanguageMap, build_label, build_reference
from portal.pages.site import SiteIdentity
from portal.public_urls import PublicUrls

PART_SIZE = 500  # Manifests. Presentation 3 has no paging, so a longer list is divided into subcollections.


def build_archive(recordings: QuerySet[Recording], part: int | None, urls: PublicUrls) -> Document:
    """List the collections of `recordings`, then the recordings that are in none."""
    site = SiteIdentity()
    label = values.translate_label(lambda: site.name or _("Sound archive"))
    document = _build_list(
        urls.build_url("iiif:archive"), label, recordings.filter(collection=None), part, urls
    )
    if part is None:
        document["service"] = values.build_search_services(urls.build_url("iiif:archive_search"))
        document["items"][:0] = [
            build_reference(urls.build_url("iiif:collection", slug), "Collection", build_label(name))
            for slug, name in get_collections(recordings).values_list("slug", "name")
        ]
    return document


def build_collection(
    collection: Collection, recordings: QuerySet[Recording], part: int | None, urls: PublicUrls
) -> Document:
    url, label = urls.build_url("iiif:collection", collection.slug), build_label(collection.name)
    document = _build_list(url, label, recordings.filter(collection=collection), part, urls)
    if part is None:
        search_url = urls.build_url("iiif:collection_search", collection.slug)
        document["service"] = values.build_search_services(search_url)
        if collection.description:
            document["summary"] = build_label(values.protect_text(collection.description))
    return document


def _build_list(
    url: str, label: LanguageMap, recordings: QuerySet[Recording], part: int | None, urls: PublicUrls
) -> Document:
    def refer_to_part(number: int) -> Document:
        part_label = {code: [f"{texts[0]} ({number})"] for code, texts in label.items()}
        return build_reference(f"{url}?part={number}", "Collection", part_label)

    reference = build_reference(url, "Collection", label)
    document = {"@context": values.PRESENTATION_CONTEXT, **(refer_to_part(part) if part else reference)}
    if part is None and (part_count := math.ceil(recordings.count() / PART_SIZE)) > 1:
        return document | {"items": [refer_to_part(number) for number in range(1, part_count + 1)]}
    offset = ((part or 1) - 1) * PART_SIZE
    # Sorting only the ids reads no wide row.
    ids = list(recordings.order_by("pk").values_list("pk", flat=True)[offset : offset + PART_SIZE])
    if part and not ids:
        raise Http404
    items = [
        build_reference(urls.build_url("iiif:manifest", public_id), "Manifest", build_label(title))
        for public_id, title in recordings.filter(pk__in=ids).order_by("pk").values_list("public_id", "title")
    ]
    return document | {"items": items} | ({"partOf": [reference]} if part else {})
