"""The routes of uploading and capturing."""

from django.urls import path

from portal.staff.uploads import pages, transfers

urlpatterns = [
    path("", pages.show_upload_page, name="upload"),
    path("capture/", pages.show_capture_page, name="capture"),
    path("recent/", pages.show_recent_uploads, name="upload_list"),
    path("start/", transfers.start_upload, name="upload_start"),
    path("capture/start/", transfers.start_capture, name="capture_start"),
    path("<slug:upload_id>/transfer/", transfers.continue_transfer, name="upload_transfer"),
    path("<slug:upload_id>/conclude/", pages.conclude_upload, name="upload_conclude"),
]
