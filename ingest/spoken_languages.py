"""The language of a recording for which none was given: its collection's, or else what decoding detects."""

from django.db.models import F, Sum

from asr.model_selection import UNDETERMINED_LANGUAGE
from ingest.models import Recording, Tier

MIN_OTHER_LANGUAGE_DURATION = 10.0  # Seconds. A shorter stretch does not describe the recording.


def get_decoded_language(recording: Recording) -> str:
    """Return the code that selects the recording's recognizer."""
    return UNDETERMINED_LANGUAGE if recording.detects_language else recording.language


def adopt_collection_language(recording: Recording) -> None:
    collection = recording.collection
    if recording.detects_language and collection and collection.language:
        recording.language, recording.detects_language = collection.language, False
        recording.save(update_fields=["language", "detects_language"])


def store_detected_languages(recording: Recording) -> list[str]:
    """Describe the recording by the languages of its speech, and return them, most spoken first."""
    passages = recording.passages.filter(tier=Tier.SPEECH).exclude(text="")
    rows = passages.values("language").annotate(duration=Sum(F("end") - F("start")))
    durations = dict(rows.order_by("-duration", "language").values_list("language", "duration"))
    recording.refresh_from_db(fields=["language", "other_languages", "detects_language"])
    if recording.detects_language and durations:
        recording.language = next(iter(durations))
        codes = (code for code, duration in durations.items() if duration >= MIN_OTHER_LANGUAGE_DURATION)
        other_codes = dict.fromkeys([*recording.other_languages, *codes])
        recording.other_languages = [code for code in other_codes if code != recording.language]
        recording.save(update_fields=["language", "other_languages"])
    return list(durations)
