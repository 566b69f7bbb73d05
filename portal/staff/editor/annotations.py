"""The editor's panels for chapters and for redactions."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from ingest.errors import CurationError
from ingest.models import Chapter, Role
from ingest.transcripts.chapters import delete_chapter, list_chapters, list_public_chapters, save_chapter
from ingest.transcripts.redactions import add_redaction, remove_redaction
from ingest.transcripts.text_limits import split_list
from portal.staff.editor.requests import ClockTimeField, get_recording, read_id
from portal.staff.permissions import StaffRequest, require_role


class ChapterForm(forms.Form):
    start = ClockTimeField(label=_("Start"))
    title = forms.CharField(label=_("Title"))
    summary = forms.CharField(label=_("Summary"), required=False, widget=forms.Textarea({"rows": 3}))
    keywords = forms.CharField(
        label=_("Keywords"), required=False, help_text=_("Separate them with semicolons.")
    )


class RedactionForm(forms.Form):
    start = ClockTimeField(label=_("Start"))
    end = ClockTimeField(label=_("End"))
    reason = forms.CharField(label=_("Reason (seen by staff only)"), required=False)


@require_role(Role.TRANSCRIBER)
@require_http_methods(["GET", "POST"])
def edit_chapters(request: StaffRequest, public_id: str) -> HttpResponse:
    """The form adds a chapter, or edits the one that the parameter `chapter` names."""
    recording = get_recording(request, public_id)
    chapter_id = read_id(request.POST or request.GET, "chapter")
    chapter = (
        get_object_or_404(recording.chapters, pk=chapter_id) if chapter_id else Chapter(recording=recording)
    )
    initial = {name: getattr(chapter, name) for name in ("start", "title", "summary")}
    initial["keywords"] = "; ".join(chapter.keywords)
    form = ChapterForm(request.POST or None, initial=initial, auto_id="chapter-%s")
    is_done = "delete" in request.POST and chapter_id
    if is_done:
        delete_chapter(chapter, request.user)
    elif form.is_valid():
        values = form.cleaned_data
        chapter.start, chapter.title, chapter.summary = values["start"], values["title"], values["summary"]
        chapter.keywords = split_list(values["keywords"], ";؛")
        try:
            save_chapter(chapter, request.user)
            is_done = True
        except CurationError as error:
            form.add_error(None, str(error))
    context = {
        "form": ChapterForm(auto_id="chapter-%s") if is_done else form,
        "chapter_id": None if is_done else chapter_id,
        "chapters": list_chapters(recording),
        "public_chapters": list_public_chapters(recording),
    }
    return render(request, "staff/editor/chapters.html", context)


@require_role(Role.LIBRARIAN)
@require_http_methods(["GET", "POST"])
def edit_redactions(request: StaffRequest, public_id: str) -> HttpResponse:
    recording = get_recording(request, public_id)
    form = RedactionForm(auto_id="redaction-%s")
    if redaction_id := read_id(request.POST, "remove"):
        remove_redaction(get_object_or_404(recording.redactions, pk=redaction_id), request.user)
    elif request.POST:
        bound_form = RedactionForm(request.POST, auto_id="redaction-%s")
        try:
            if bound_form.is_valid():
                add_redaction(recording, user=request.user, **bound_form.cleaned_data)
        except CurationError as error:
            bound_form.add_error(None, str(error))
        form = bound_form if bound_form.errors else form
    return render(
        request, "staff/editor/redactions.html", {"form": form, "redactions": recording.redactions.all()}
    )
