"""The archive's Arabic recordings, as dialogues for the page."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from ingest.access import get_playable_recordings
from ingest.models import Passage, Recording, Tier, TranscriptStatus
from ingest.transcripts.passages import load_transcript
from ingest.transcripts.unit_lines import group_runs, is_arabic
from portal.viewers import get_viewer

_MAX_LISTED_COUNT = 200


def list_arabic_recordings(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the public id and title of the newest Arabic recordings whose text the viewer may read."""
    passages = Passage.objects.filter(recording=OuterRef("pk"), tier=Tier.SPEECH).exclude(text="")
    recordings = get_playable_recordings(get_viewer(request)).filter(Exists(passages), language="ar")
    return list(recordings.order_by("-pk").values_list("public_id", "title")[:_MAX_LISTED_COUNT])


def format_dialogue(recording: Recording) -> str:
    """Return the recording's Arabic speech with one turn per line, after the speaker's name if it has one."""
    segments = [segment for segment in load_transcript(recording) if segment.text and is_arabic(segment)]
    runs = group_runs(segments, is_machine_output=recording.transcript_status == TranscriptStatus.MACHINE)
    labels = (f"({run[0].speaker}): " if run[0].speaker else "" for run in runs)
    texts = (" ".join(word for segment in run for word in segment.text.split()) for run in runs)
    return "\n".join(label + text for label, text in zip(labels, texts, strict=True))
