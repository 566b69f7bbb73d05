"""The routes of the public pages."""

from django.urls import path

from portal.assets import serve_asset
from portal.pages import (
    audio,
    browse,
    crawlers,
    home,
    recording,
    result_export,
    results,
    sharing,
    site,
    suggestions,
)

RECORDING = "recordings/<slug:public_id>/"

# Served under each language prefix.
urlpatterns = [
    path("", home.show_home, name="home"),
    path("about/", home.show_about, name="about"),
    path("search/", results.show_results, name="search"),
    path("search/results.csv", result_export.export_results, name="export_results"),
    path("browse/", browse.show_overview, name="browse"),
    path("browse/<slug:category>/", browse.show_category, name="browse_category"),
    path(RECORDING, recording.show_recording, name="recording"),
    path(f"{RECORDING}progress/", recording.show_progress, name="progress"),
    path(f"{RECORDING}share/", sharing.show_sharing, name="share"),
    path(f"{RECORDING}embed/", sharing.show_embed, name="embed"),
    path(f"{RECORDING}citation.<slug:format_name>", sharing.download_citation, name="citation"),
    path(f"{RECORDING}suggest/", suggestions.suggest_correction, name="suggest_correction"),
]

# The same in every language, so they have one URL each.
file_urlpatterns = [
    path(f"{RECORDING}audio.mp3", audio.serve_audio, name="audio"),
    path(f"{RECORDING}clip.mp3", audio.download_clip, name="clip"),
    path(f"{RECORDING}transcript.<slug:format_name>", recording.download_transcript, name="transcript"),
    path("robots.txt", crawlers.show_robots, name="robots"),
    path("sitemap.xml", crawlers.show_sitemap_index, name="sitemap_index"),
    path("sitemap-<int:number>.xml", crawlers.show_sitemap, name="sitemap"),
    path("logo-<slug:version>.webp", site.serve_logo, name="logo"),
    path("static/<slug:version>/<path:name>", serve_asset, name="asset"),
]
