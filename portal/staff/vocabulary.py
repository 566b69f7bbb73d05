"""Lists and edits the archive's names and spelling variants."""

from django import forms
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from ingest.errors import CurationError
from ingest.models import Role, VocabularyEntry
from ingest.review.vocabulary import delete_vocabulary_entry, find_vocabulary_entries, save_vocabulary_entry
from ingest.transcripts.text_limits import split_list
from portal.pages.labels import LANGUAGE_NAMES
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role


class VocabularyForm(forms.Form):
    text = forms.CharField(label=_("Name or word"))
    variants = forms.CharField(
        label=_("Other spellings"), required=False, help_text=_("Separate them with commas.")
    )
    language = forms.ChoiceField(
        label=_("Spoken in"), choices=[(code, name) for code, name in LANGUAGE_NAMES.items() if code != "und"]
    )


@require_role(Role.LIBRARIAN)
@require_http_methods(["GET", "HEAD", "POST"])
def edit_vocabulary(request: StaffRequest, entry_id: int | None = None) -> HttpResponse:
    entry = None if entry_id is None else get_object_or_404(VocabularyEntry, pk=entry_id)
    initial = {"text": request.GET.get("text", "")}
    if entry:
        initial = {"text": entry.text, "variants": ", ".join(entry.variants), "language": entry.language}
    form = VocabularyForm(request.POST or None, initial=initial)
    if form.is_valid():
        values = form.cleaned_data
        try:
            variants = split_list(values["variants"], ",;،؛")
            saved = save_vocabulary_entry(values["language"], values["text"], variants, request.user, entry)
        except CurationError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("“%(text)s” is saved.") % {"text": saved.text})
            return redirect("staff:vocabulary")
    entries = find_vocabulary_entries(request.GET.get("q", "")).order_by(Lower("text"), "pk")
    context = {"form": form, "entry_id": entry_id, **paginate_rows(request, entries)}
    return render(request, "staff/vocabulary.html", context)


@require_role(Role.LIBRARIAN)
@require_POST
def delete_entry(request: StaffRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(VocabularyEntry, pk=entry_id)
    delete_vocabulary_entry(entry, request.user)
    messages.success(request, _("“%(text)s” is deleted.") % {"text": entry.text})
    return redirect("staff:vocabulary")


urlpatterns = [
    path("", edit_vocabulary, name="vocabulary"),
    path("<int:entry_id>/", edit_vocabulary, name="vocabulary_entry"),
    path("<int:entry_id>/delete/", delete_entry, name="vocabulary_delete"),
]
