"""The actions on selected recordings. Each is a form whose `apply_action` calls one function of ingest."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ingest.administration import assignments, deletion, publishing
from ingest.administration.recording_updates import apply_in_batches
from ingest.description.bulk_edits import Operation, edit_recordings
from ingest.models import Access, Recording, User
from ingest.transcription import decode_again
from portal.staff.labels import FIELD_LABELS

BULK_FIELD_NAMES = [
    name for name in FIELD_LABELS if name not in ("title", "identifier", "other_titles", "extra_fields")
]
ACCESS_CHOICES = [
    (Access.PRIVATE, _("Private: only staff see it")),
    (Access.PUBLIC, _("Public: anyone can find, hear and read it")),
    (Access.CATALOG_ONLY, _("Catalog only: audio and transcript on request")),
    (Access.EMBARGOED, _("Embargoed: private until a date, then public")),
]


class ActionForm(forms.Form):
    label: Any
    explanation: Any = ""

    def __init__(self, data: Any, recordings: list[Recording]) -> None:
        super().__init__(data)
        self.recordings = recordings

    def apply_action(self, user: User) -> int:
        """Return the number of recordings that changed."""
        raise NotImplementedError


class PublishForm(ActionForm):
    label = _("Publish")
    explanation = _(
        "Anyone will be able to find, hear and read the private recordings. "
        "Embargoed and catalog-only recordings stay as they are."
    )

    def apply_action(self, user: User) -> int:
        return publishing.publish_recordings(self.recordings, user)


class AccessForm(ActionForm):
    label = _("Set access")
    access = forms.ChoiceField(label=_("Access"), choices=ACCESS_CHOICES, widget=forms.RadioSelect)
    embargo_until = forms.DateField(
        label=_("Public from"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    allows_download = forms.NullBooleanField(
        label=_("Visitors may download clips"),
        widget=forms.Select(choices=[("", _("No change")), ("True", _("Yes")), ("False", _("No"))]),
    )

    def __init__(self, data: Any, recordings: list[Recording]) -> None:
        super().__init__(data, recordings)
        if len(recordings) == 1:
            self.initial = {name: getattr(recordings[0], name) for name in self.fields}
            self.fields["allows_download"].widget.choices.pop(0)

    def apply_action(self, user: User) -> int:
        values = self.cleaned_data
        count = publishing.set_access(
            self.recordings, Access(values["access"]), user, values["embargo_until"]
        )
        if values["allows_download"] is None:
            return count
        return max(
            count, publishing.set_download_permission(self.recordings, values["allows_download"], user)
        )


class MoveForm(ActionForm):
    label = _("Move to a collection")
    collection = forms.CharField(
        label=_("Collection"),
        help_text=_("A new name creates a collection."),
        widget=forms.TextInput({"list": "collection-names", "autocomplete": "off"}),
    )

    def apply_action(self, user: User) -> int:
        return edit_recordings(
            self.recordings, "collection", Operation.REPLACE, self.cleaned_data["collection"], user
        )


class EditForm(ActionForm):
    label = _("Edit a field")
    explanation = _("A new language transcribes the audio again. The audit log keeps the previous values.")
    field_name = forms.ChoiceField(
        label=_("Field"),
        choices=[(name, FIELD_LABELS[name]) for name in BULK_FIELD_NAMES],
        initial="subjects",
    )
    value = forms.CharField(label=_("Value"), required=False)
    operation = forms.ChoiceField(
        label=_("Change"),
        choices=[
            (Operation.ADD.value, _("Add the value, and keep existing values")),
            (Operation.REPLACE.value, _("Replace existing values")),
            (Operation.REMOVE.value, _("Remove the value")),
        ],
        initial=Operation.ADD.value,
        widget=forms.RadioSelect,
    )

    def apply_action(self, user: User) -> int:
        values = self.cleaned_data
        operation = Operation(values["operation"])
        return edit_recordings(self.recordings, values["field_name"], operation, values["value"], user)


class AssignForm(ActionForm):
    label = _("Assign")
    explanation = _("A transcriber can hear and correct assigned recordings, even private ones.")
    assignee = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"), label=_("Colleague")
    )

    def apply_action(self, user: User) -> int:
        return assignments.assign_recordings(self.recordings, self.cleaned_data["assignee"], user)


class UnassignForm(ActionForm):
    label = _("End an assignment")
    assignee = forms.ModelChoiceField(User.objects.order_by("username"), label=_("Colleague"))

    def apply_action(self, user: User) -> int:
        return assignments.unassign_recordings(self.recordings, self.cleaned_data["assignee"], user)


class DecodeForm(ActionForm):
    label = _("Transcribe again")
    explanation = _(
        "The machine transcript is replaced. Corrections, supplied transcripts and redactions are kept."
    )

    def apply_action(self, user: User) -> int:
        return apply_in_batches(self.recordings, lambda batch: decode_again(batch, user))


class DeleteForm(ActionForm):
    label = _("Delete")
    explanation = _(
        "Deleted recordings disappear from the site and from search. You can restore them at any time."
    )

    def apply_action(self, user: User) -> int:
        return deletion.delete_recordings(self.recordings, user)


class RestoreForm(ActionForm):
    label = _("Restore")
    explanation = _("Each recording gets back the access that it had, so a public one is public again.")

    def apply_action(self, user: User) -> int:
        return deletion.restore_recordings(self.recordings, user)


ACTIONS: dict[str, type[ActionForm]] = {
    "publish": PublishForm,
    "access": AccessForm,
    "move": MoveForm,
    "edit": EditForm,
    "assign": AssignForm,
    "unassign": UnassignForm,
    "decode": DecodeForm,
    "delete": DeleteForm,
}
DELETED_ACTIONS: dict[str, type[ActionForm]] = {"restore": RestoreForm, "access": AccessForm}
