"""The routes under /api/v1/."""

from django.urls import path, re_path

from portal.api import (
    chapters,
    corrections,
    documentation,
    exports,
    headings,
    jobs,
    recordings,
    search,
    suggestions,
    text,
    transcripts,
    uploads,
    vocabulary,
)

RECORDING = "recordings/<slug:public_id>/"
COLLECTION = "collections/<slug:collection_slug>/"
UPLOAD = "uploads/<slug:upload_id>/"

# The path, name and view of each endpoint.
ENDPOINTS = [
    ("search/", "search", search.SearchView),
    ("suggest/", "suggest", search.SuggestView),
    ("search/hits.jsonl", "hit-export", exports.HitExportView),
    ("", "index", documentation.IndexView),
    ("schema/", "schema", documentation.SchemaView),
    ("collections/", "collections", headings.CollectionsView),
    (COLLECTION, "collection", headings.CollectionView),
    (f"{COLLECTION}transcripts.jsonl", "transcript-export", exports.TranscriptExportView),
    ("terms/", "terms", headings.TermsView),
    ("recordings/", "recordings", recordings.RecordingsView),
    ("assignments/", "assignments", recordings.AssignmentsView),
    (RECORDING, "recording", recordings.RecordingView),
    (f"{RECORDING}restore/", "recording-restoration", recordings.RecordingRestorationView),
    (f"{RECORDING}decode/", "decoding", recordings.DecodingView),
    (f"{RECORDING}transcript.<slug:format_name>", "transcript", transcripts.TranscriptView),
    (f"{RECORDING}hypotheses/", "hypotheses", transcripts.HypothesesView),
    (f"{RECORDING}audio.mp3", "audio", transcripts.AudioView),
    (f"{RECORDING}clip.mp3", "clip", transcripts.ClipView),
    (f"{RECORDING}chapters/", "chapters", chapters.ChaptersView),
    (f"{RECORDING}chapters/<int:chapter_id>/", "chapter", chapters.ChapterView),
    (f"{RECORDING}segments/", "segments", corrections.SegmentsView),
    (f"{RECORDING}revisions/", "revisions", corrections.RevisionsView),
    (
        f"{RECORDING}revisions/<int:revision_id>/restore/",
        "revision-restoration",
        corrections.RevisionRestorationView,
    ),
    (f"{RECORDING}redactions/", "redactions", corrections.RedactionsView),
    (f"{RECORDING}redactions/<int:redaction_id>/", "redaction", corrections.RedactionView),
    (f"{RECORDING}judgments/", "judgments", search.JudgmentsView),
    (f"{RECORDING}suggestions/", "recording-suggestions", suggestions.RecordingSuggestionsView),
    ("suggestions/", "suggestions", suggestions.SuggestionsView),
    ("suggestions/<int:suggestion_id>/decision/", "decision", suggestions.DecisionView),
    ("uploads/", "uploads", uploads.UploadsView),
    (UPLOAD, "upload", uploads.UploadView),
    (f"{UPLOAD}files/<int:index>/", "chunk", uploads.ChunkView),
    (f"{UPLOAD}finish/", "upload-completion", uploads.UploadCompletionView),
    ("jobs/", "jobs", jobs.JobsView),
    ("jobs/<int:job_id>/", "job", jobs.JobView),
    ("jobs/<int:job_id>/<slug:action>/", "job-action", jobs.JobActionView),
    ("vocabulary/", "vocabulary", vocabulary.VocabularyView),
    ("vocabulary/<int:entry_id>/", "vocabulary-entry", vocabulary.VocabularyEntryView),
    ("text/", "text", text.AnalysisView),
]

urlpatterns = [
    *(path(route, view.as_view(), name=f"api-{name}") for route, name, view in ENDPOINTS),
    path("docs/", documentation.show_documentation, name="api-docs"),
    path("docs/<str:name>", documentation.serve_swagger_file, name="api-docs-file"),
    # A URL without its last slash does not match, so that it is redirected.
    re_path(r"^(?P<name>[\s\S]+)/\Z", documentation.MissingView.as_view(), name="api-missing"),
]
