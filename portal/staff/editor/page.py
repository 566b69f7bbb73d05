"""The editor's page. Its script loads the segments."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ingest.models import Role
from portal.pages.labels import LANGUAGE_NAMES
from portal.pages.playback import UNCERTAIN_CONFIDENCE
from portal.staff.editor.requests import get_recording
from portal.staff.permissions import StaffRequest, require_role


@require_role(Role.TRANSCRIBER)
@require_safe
def show_editor(request: StaffRequest, public_id: str) -> HttpResponse:
    recording = get_recording(request, public_id)
    segment_languages = recording.passages.order_by().values_list("language", flat=True).distinct()
    languages = [recording.language, *recording.other_languages, *segment_languages, *LANGUAGE_NAMES]
    context = {
        "recording": recording,
        "has_audio": recording.masters.exists(),
        "languages": list(dict.fromkeys(filter(None, languages))),
        "configuration": {
            "duration": recording.duration,
            "language": recording.language,
            "isDecoded": bool(recording.model_name),
            "uncertainConfidence": UNCERTAIN_CONFIDENCE,
            "storagePrefix": f"raadi-draft:{request.user.pk}:{recording.public_id}:",
        },
    }
    return render(request, "staff/editor/page.html", context)
