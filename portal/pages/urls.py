"""The routes of the public pages."""

from django.urls import path

from portal.assets import serve_asset
from portal.pages import audio, home, recording, results, site

# Served under each language prefix.
urlpatterns = [
    path("", home.show_home, name="home"),
    path("search/", results.show_results, name="search"),
    path("recordings/<slug:public_id>/", recording.show_recording, name="recording"),
    path("recordings/<slug:public_id>/progress/", recording.show_progress, name="progress"),
]

# The same in every language, so they have one URL each.
file_urlpatterns = [
    path("recordings/<slug:public_id>/audio.mp3", audio.serve_audio, name="audio"),
    path(
        "recordings/<slug:public_id>/transcript.<slug:format_name>",
        recording.download_transcript,
        name="transcript",
    ),
    path("logo-<slug:version>.webp", site.serve_logo, name="logo"),
    path("static/<slug:version>/<path:name>", serve_asset, name="asset"),
]
