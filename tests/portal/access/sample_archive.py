"""An archive with a recording in each access state, and the URLs of every route in it."""

from dataclasses import dataclass, replace
from datetime import timedelta

from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from ingest.administration.deletion import delete_recordings
from ingest.administration.grants import grant_access, request_access
from ingest.administration.publishing import set_access
from ingest.audio.peaks import PEAK_DURATION
from ingest.audio.storage import get_peaks_path
from ingest.description.cataloging import apply_metadata
from ingest.description.metadata import Metadata, Person
from ingest.models import Access, AccessGrant, Chapter, Job, Recording, Term, Tier, Upload, User
from ingest.retrieval.indexing import drain_outbox
from ingest.review.judgments import judge_hit
from ingest.review.suggestions import create_suggestion
from ingest.review.vocabulary import save_vocabulary_entry
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.passages import append_passages
from ingest.transcripts.redactions import add_redaction
from tests.ingest.factories import build_segment, create_recording
from tests.portal.access.routes import ROUTES
from tests.portal.tones import attach_audio

# By state: a word that is only in its metadata, and one that is only in its speech, translation and chapter.
MARKERS = {
    "public": ("dugsiyada", "beeraleyda"),
    "private": ("xeebaha", "tareenkii"),
    "catalog_only": ("suuqyada", "dhallinyaro"),
    "granted": ("maktabad", "wargeysyo"),
    "embargoed": ("garoonka", "shimbiraha"),
    "deleted": ("dekedaha", "isbitaal"),
    "redacted": ("buuraley", "jaamacad"),
}
REDACTED_WORD = "qarsoodiga"
REDACTED_RANGE = (1.0, 2.0)
REDACTION_REASON = "sababtiisa"
REQUESTER_NAME = "codsadaha"


@dataclass
class SampleArchive:
    recordings: dict[str, Recording]
    grant: AccessGrant
    arguments: dict


def create_marked_recording(metadata_word, content_word, secret_word="", is_loud=True):
    """A public recording that says "kalluun". `secret_word` is in REDACTED_RANGE, which may be loud."""
    segments = [build_segment(f"kalluun {content_word}", speaker=content_word)]
    if secret_word:
        secret = build_segment(secret_word, 1.2)
        segments = [
            replace(
                segments[0],
                end=secret.end,
                text=f"{segments[0].text} {secret_word}",
                words=segments[0].words + secret.words,
            )
        ]
    recording = create_recording(*segments, allows_download=True)
    attach_audio(recording, 4.0, [1.2] if is_loud else [])
    peaks = bytearray([5] * round(4 / PEAK_DURATION))
    peaks[round(1.5 / PEAK_DURATION)] = 200 if is_loud else 5
    path = get_peaks_path(recording.masters.get().checksum)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(peaks)
    append_passages(recording, [build_segment(f"{content_word} {secret_word}", 0.8, "fr")], Tier.TRANSLATION)
    replace_chapters(recording, [Chapter(start=0.0, title=content_word, summary=secret_word)])
    texts = dict.fromkeys(("title", "identifier", "description", "collection"), metadata_word)
    terms = dict.fromkeys(("series", "subjects", "genres", "places"), (metadata_word,))
    apply_metadata(recording, Metadata(people=(Person(metadata_word),), date="1977", **texts, **terms), None)
    return recording


def build_archive(is_index_current=True):
    """Every recording is indexed while public. Without `is_index_current`, the index stays that way."""
    recordings = {
        state: create_marked_recording(*words, REDACTED_WORD if state == "redacted" else "")
        for state, words in MARKERS.items()
    }
    drain_outbox()
    set_access([recordings["private"]], Access.PRIVATE)
    set_access([recordings["catalog_only"], recordings["granted"]], Access.CATALOG_ONLY)
    set_access([recordings["embargoed"]], Access.EMBARGOED, None, timezone.localdate() + timedelta(days=2))
    delete_recordings([recordings["deleted"]], None)
    add_redaction(recordings["redacted"], *REDACTED_RANGE, REDACTION_REASON)
    if is_index_current:
        drain_outbox()
    grant = request_access(recordings["granted"], REQUESTER_NAME, "", "")
    grant_access(grant, 1, None)
    arguments = {
        "account_id": User.objects.create(username="colleague").pk,
        "collection_slug": recordings["public"].collection.slug,
        "entry_id": save_vocabulary_entry("so", "Obokh", ["Obock"]).pk,
        "grant_id": grant.pk,
        "heading_id": Term.objects.filter(kind="person").first().pk,
        "other_heading_id": Term.objects.filter(kind="person").last().pk,
        "job_id": Job.objects.create(recording=recordings["private"], status="failed", error="No space").pk,
        "judgment_id": judge_hit(recordings["private"], "kalluun", 0.0, 0.5, True).pk,
        "kind": "person",
        "suggestion_id": create_suggestion(recordings["private"], 0.0, "kalluun badan").pk,
        "token": "0123-abcd",
        "upload_id": Upload.objects.create(files=[{"name": "tape.wav", "size": 1000}]).public_id,
    }
    return SampleArchive(recordings, grant, arguments)


def list_patterns(resolver=None, namespace="", parameters=()):
    """Yield the name and the parameter names of every URL pattern."""
    for pattern in (resolver or get_resolver()).url_patterns:
        names = (*parameters, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from list_patterns(
                pattern, f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace, names
            )
        else:
            yield f"{namespace}{pattern.name or pattern.pattern}", names


def list_urls(sample, recordings=None):
    """Yield the name, Route, access state or None, and URL of each request in the matrix."""
    for name, parameters in list_patterns():
        variants = ROUTES.get(name, [])
        for route in variants if isinstance(variants, list) else [variants]:
            has_recording = "public_id" in parameters or "{public_id}" in route.query
            for state, recording in (
                (recordings or sample.recordings).items() if has_recording else [(None, None)]
            ):
                arguments = (
                    sample.arguments | {"public_id": recording and recording.public_id} | route.arguments
                )
                if "chapter_id" in parameters:
                    arguments["chapter_id"] = recording.chapters.get().pk if recording.pk else 0
                path = reverse(name, kwargs={parameter: arguments[parameter] for parameter in parameters})
                yield name, route, state, f"{path}?{route.query.format(**arguments)}".removesuffix("?")
