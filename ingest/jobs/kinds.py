"""The kinds of job, and the function that runs each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

TRANSCRIBE, ALIGN, STORE_UPLOAD, STORE_WATCHED = "transcribe", "align", "store_upload", "store_watched"
# A server runs one job of each queue at a time, so that storing a file never waits for a decode.
RECOGNITION_QUEUE, STORAGE_QUEUE = "recognition", "storage"


@dataclass(frozen=True, slots=True)
class JobKind:
    label: "StrOrPromise"
    # The dotted path of a function that takes an ingest.jobs.context.JobContext and may return a result
    # message. An ArchiveError or SpeechError fails the job; any other exception is retried.
    handler_path: str
    queue: str
    is_preemptible: bool = False  # It resumes cheaply, so it yields to a job of higher priority.
    prerequisite_kind: str = ""  # It waits until the recording's job of this kind succeeds or is canceled.


JOB_KINDS = {
    TRANSCRIBE: JobKind(
        _("Transcription"), "ingest.decoding.decode_recording", RECOGNITION_QUEUE, is_preemptible=True
    ),
    ALIGN: JobKind(
        _("Alignment"), "ingest.text_alignment.align_text", RECOGNITION_QUEUE, prerequisite_kind=TRANSCRIBE
    ),
    STORE_UPLOAD: JobKind(_("Upload"), "ingest.uploads.storing.store_upload", STORAGE_QUEUE),
    STORE_WATCHED: JobKind(_("Watched directory"), "ingest.watching.store_watched_files", STORAGE_QUEUE),
}


def list_queues() -> list[str]:
    return sorted({kind.queue for kind in JOB_KINDS.values()})


def list_queue_kinds(queue: str) -> list[str]:
    return [name for name, kind in JOB_KINDS.items() if kind.queue == queue]
