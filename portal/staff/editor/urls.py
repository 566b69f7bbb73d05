"""The editor's routes, below a recording's `public_id`."""

from django.urls import path

from portal.staff.editor import annotations, history, media, page, segments

urlpatterns = [
    path("", page.show_editor, name="editor"),
    path("audio.mp3", media.serve_audio, name="editor_audio"),
    path("peaks/", media.serve_peaks, name="editor_peaks"),
    path("segments/", segments.list_segments, name="editor_segments"),
    path("save/", segments.save_segments, name="editor_save"),
    path("alternatives/", segments.list_alternatives, name="editor_alternatives"),
    path("history/", history.show_history, name="editor_history"),
    path("chapters/", annotations.edit_chapters, name="editor_chapters"),
    path("redactions/", annotations.edit_redactions, name="editor_redactions"),
]
