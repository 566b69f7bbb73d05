"""The translated labels of the roles in ingest.description.role_names."""

from django.utils.translation import gettext_lazy as _

ROLE_LABELS = {
    "poet": _("Poet"),
    "performer": _("Performer"),
    "singer": _("Singer"),
    "composer": _("Composer"),
    "presenter": _("Presenter"),
    "speaker": _("Speaker"),
    "narrator": _("Narrator"),
    "interviewer": _("Interviewer"),
    "interviewee": _("Interviewee"),
    "guest": _("Guest"),
    "author": _("Author"),
    "creator": _("Creator"),
    "producer": _("Producer"),
    "translator": _("Translator"),
}


def format_role(role: str) -> str:
    return str(ROLE_LABELS.get(role, role))
