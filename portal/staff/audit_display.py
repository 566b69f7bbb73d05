"""Words audit entries in the interface language."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext_lazy as _

from ingest.catalog.planning import Outcome
from ingest.description.roles import format_role
from ingest.models import Access, AuditEntry, JobPriority, Role
from portal.durations import format_clock_time
from portal.pages.labels import format_language
from portal.staff.labels import FIELD_LABELS

MAX_VALUE_LENGTH = 300
ACTION_LABELS: dict[str, Any] = {
    "accept_suggestion": _("Accepted a suggestion"),
    "add_master": _("Added an audio file"),
    "add_redaction": _("Added a redaction"),
    "assign_recording": _("Assigned"),
    "cancel_job": _("Canceled a job"),
    "change_account": _("Changed an account"),
    "change_heading": _("Changed a collection or term"),
    "change_password": _("Set a password"),
    "confirm_hit": _("Confirmed a hit"),
    "correct_transcript": _("Corrected the transcript"),
    "create_account": _("Created an account"),
    "create_heading": _("Created a collection or term"),
    "create_recording": _("Created the record"),
    "create_token": _("Created an API token"),
    "decline_access": _("Declined a request"),
    "decode_again": _("Queued a new transcription"),
    "delete_chapter": _("Deleted a chapter"),
    "delete_heading": _("Deleted a collection or term"),
    "delete_judgment": _("Withdrew a verdict on a hit"),
    "delete_recording": _("Deleted"),
    "delete_vocabulary_entry": _("Deleted a vocabulary entry"),
    "discard_upload": _("Discarded an upload"),
    "edit_metadata": _("Edited the record"),
    "grant_access": _("Created an access link"),
    "import_access": _("Changed access from a catalog"),
    "import_bag": _("Restored from a bag"),
    "import_catalog": _("Imported a catalog"),
    "lift_embargo": _("Ended the embargo"),
    "merge_headings": _("Merged duplicates"),
    "pause_job": _("Paused a job"),
    "reject_hit": _("Rejected a hit"),
    "reject_suggestion": _("Rejected a suggestion"),
    "relink_master": _("Relinked an audio file"),
    "remove_redaction": _("Removed a redaction"),
    "replace_chapters": _("Replaced the chapters"),
    "reset_password": _("Reset a password"),
    "restore_recording": _("Restored"),
    "resume_job": _("Resumed a job"),
    "retry_job": _("Retried a job"),
    "revoke_access": _("Revoked an access link"),
    "revoke_token": _("Revoked an API token"),
    "save_chapter": _("Saved a chapter"),
    "save_vocabulary_entry": _("Saved a vocabulary entry"),
    "set_access": _("Changed access"),
    "set_job_priority": _("Changed a job's priority"),
    "unassign_recording": _("Ended an assignment"),
    "update_site_settings": _("Changed the settings"),
    "upload_files": _("Uploaded files"),
}
DETAIL_LABELS: dict[str, Any] = {
    **FIELD_LABELS,
    **dict(Outcome.choices),
    "access": _("Access"),
    "account": _("Account"),
    "allows_download": _("Visitors may download clips"),
    "count": _("Number"),
    "day_count": _("Days until the link expires"),
    "embargo_until": _("Public from"),
    "end": _("End"),
    "file": _("File"),
    "first_name": _("Full name"),
    "is_active": _("May log in"),
    "name": _("Name"),
    "priority": _("Priority"),
    "query": _("Query"),
    "role": _("Role"),
    "start": _("Start"),
    "text": _("Text"),
    "username": _("Username"),
    "variants": _("Variants"),
}
# Row ids, and values that repeat the action.
HIDDEN_DETAILS = ("changes", "deleted_at", "fields", "kind", "revision", "suggestion")
CHOICE_LABELS: dict[str, dict[Any, Any]] = {
    "access": dict(Access.choices),
    "role": dict(Role.choices),
    "priority": dict(JobPriority.choices),
}


def describe_entries(entries: QuerySet[AuditEntry]) -> list[dict[str, Any]]:
    return [
        {
            "created_at": entry.created_at,
            "author": entry.user or _("System or command line"),
            "label": format_action(entry.action),
            "recording": entry.recording,
            "details": list(_describe_details(entry.details)),
        }
        for entry in entries.select_related("user", "recording")
    ]


def format_action(action: str) -> str:
    return _get_label(ACTION_LABELS, action)


def format_value(name: str, value: Any) -> str:
    """`value` is the JSON or ingest.description.metadata.Metadata value of the field `name`."""
    if isinstance(value, bool):
        return str(_("Yes") if value else _("No"))
    if isinstance(value, dict):
        text = "; ".join(f"{key}: {item}" for key, item in value.items())
    elif isinstance(value, list | tuple):
        text = "; ".join(_format_item(name, item) for item in value)
    else:
        text = _format_item(name, value)
    return Truncator(text).chars(MAX_VALUE_LENGTH)


def _format_item(name: str, value: Any) -> str:
    if name == "people" and not isinstance(value, str):
        return f"{value[0]} ({format_role(value[1])})" if value[1] else value[0]
    if name in ("start", "end") and isinstance(value, int | float):
        return format_clock_time(value)
    if name in ("language", "other_languages"):
        return format_language(value)
    if name in CHOICE_LABELS:
        return str(CHOICE_LABELS[name].get(value, value))
    return "" if value is None else str(value)


def _describe_details(details: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name, value in details.items():
        if name not in HIDDEN_DETAILS and (text := format_value(name, value)):
            yield {"label": _get_label(DETAIL_LABELS, name), "new": text}
    for name, values in details.get("changes", {}).items():
        if name not in HIDDEN_DETAILS:
            old, new = (format_value(name, value) for value in values)
            yield {"label": _get_label(DETAIL_LABELS, name), "is_change": True, "old": old, "new": new}


def _get_label(labels: dict[str, Any], name: str) -> str:
    return str(labels.get(name) or capfirst(name.replace("_", " ")))
