"""The IIIF routes."""

from django.urls import path

from ingest.models import Tier
from portal.iiif import views

COLLECTION = "collections/<slug:collection_slug>/"
RECORDING = "recordings/<slug:public_id>/"

app_name = "iiif"
urlpatterns = [
    path("collection.json", views.show_archive, name="archive"),
    path("search", views.search_all_recordings, name="archive_search"),
    path(f"{COLLECTION}collection.json", views.show_collection, name="collection"),
    path(f"{COLLECTION}search", views.search_collection, name="collection_search"),
    path(f"{RECORDING}manifest.json", views.show_manifest, name="manifest"),
    path(f"{RECORDING}search", views.search_manifest, name="manifest_search"),
    path(f"{RECORDING}transcript.json", views.show_transcript, {"tier": Tier.SPEECH}, "transcript"),
    path(f"{RECORDING}translation.json", views.show_transcript, {"tier": Tier.TRANSLATION}, "translation"),
]
