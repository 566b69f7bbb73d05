"""The archive's own names and spelling variants, for queries and for the decoder."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ingest.errors import CurationError
from ingest.models import User, VocabularyEntry, VocabularyKey
from ingest.models.audit import record_action
from ingest.transcripts.text_limits import clean_text
from languages import get_language
from search.query import compute_query_key

MAX_TEXT_LENGTH = 100
MAX_VARIANT_COUNT = 30


def load_variants(query_keys: Collection[str]) -> dict[str, list[str]]:
    """Map each key that spells an entry to that entry's other spellings."""
    rows = VocabularyKey.objects.filter(query_key__in=list(query_keys)).order_by("pk")
    spellings: dict[str, list[str]] = {}
    for key, text, variants in rows.values_list("query_key", "entry__text", "entry__variants"):
        others = [spelling for spelling in (text, *variants) if compute_query_key(spelling) != key]
        spellings.setdefault(key, []).extend(others)
    return spellings


def find_vocabulary_entries(text: str) -> QuerySet[VocabularyEntry]:
    """Return the entries that have a spelling which contains `text`."""
    keys = VocabularyKey.objects.filter(query_key__contains=compute_query_key(text))
    return VocabularyEntry.objects.filter(pk__in=keys.values("entry"))


def list_decoder_phrases(language_code: str) -> tuple[str, ...]:
    entries = VocabularyEntry.objects.filter(language=get_language(language_code).code).order_by("pk")
    return tuple(spelling for entry in entries for spelling in (entry.text, *entry.variants))


@transaction.atomic
def save_vocabulary_entry(
    language_code: str,
    text: str,
    variants: Iterable[str] = (),
    user: User | None = None,
    replaced_entry: VocabularyEntry | None = None,
) -> VocabularyEntry:
    """Add an entry, or add `variants` to the one that has `text`. `replaced_entry` is deleted first."""
    language = get_language(language_code)
    text = clean_text(text, MAX_TEXT_LENGTH)
    if not language.code or not language.tokenize_text(text):
        raise CurationError(_("An entry needs a language and at least one word."), "text")
    replaced_id = replaced_entry.pk if replaced_entry else None
    if replaced_entry:
        replaced_entry.delete()
    entry = VocabularyEntry.objects.filter(language=language.code, text__iexact=text).first()
    entry = entry or VocabularyEntry(pk=replaced_id, language=language.code, text=text)
    spellings = {compute_query_key(text): text}
    for variant in (*entry.variants, *variants):
        if language.tokenize_text(variant := clean_text(variant, MAX_TEXT_LENGTH)):
            spellings.setdefault(compute_query_key(variant), variant)
    entry.variants = list(spellings.values())[1:]
    if len(entry.variants) > MAX_VARIANT_COUNT:
        message = _("An entry can have at most %(limit)d variants.") % {"limit": MAX_VARIANT_COUNT}
        raise CurationError(message, "variants")
    entry.save()
    entry.keys.all().delete()
    VocabularyKey.objects.bulk_create(VocabularyKey(entry=entry, query_key=key) for key in spellings)
    record_action(user, "save_vocabulary_entry", text=entry.text, variants=entry.variants)
    return entry


@transaction.atomic
def delete_vocabulary_entry(entry: VocabularyEntry, user: User | None = None) -> None:
    entry.delete()
    record_action(user, "delete_vocabulary_entry", text=entry.text, variants=entry.variants)
