"""Places a master on its recording's timeline."""

from django.db import transaction
from django.db.models import F

from ingest.audio.access_copy import FRAME_DURATION
from ingest.models import Chapter, Master, Recording
from ingest.transcripts.chapters import mirror_chapters
from ingest.transcripts.passages import lock_transcript
from ingest.transcripts.timeline_shift import shift_timeline


@transaction.atomic
def insert_master(recording: Recording, master: Master) -> None:
    """Save `master` before the first later side, or else last. What follows it moves with its audio."""
    lock_transcript(recording)
    masters = list(recording.masters.all())
    later_sides = (m for m in masters if master.side_number and (m.side_number or 0) > master.side_number)
    if following_master := next(later_sides, None):
        master.first_frame = following_master.first_frame
        later_masters = recording.masters.filter(first_frame__gte=master.first_frame)
        later_masters.update(first_frame=F("first_frame") + master.frame_count)
        shift_timeline(recording, master.start, round(master.frame_count * FRAME_DURATION, 3))
    else:
        master.first_frame = masters[-1].frames.stop if masters else 0
    master.recording = recording
    master.save()
    last_master = recording.masters.latest("first_frame")
    recording.duration = last_master.start + last_master.duration
    recording.save(update_fields=["duration"])
    if Chapter.objects.filter(recording=recording).exists():
        mirror_chapters(recording)
