"""The routes under /staff/recordings/."""

from django.urls import path

from portal.staff.recordings import action_page, detail, table

urlpatterns = [
    path("", table.list_recordings, name="recordings"),
    path("actions/", action_page.run_action, name="recording_action"),
    path("export/", table.export_recordings, name="recording_export"),
    path("new/", detail.create_recording, name="recording_new"),
    path("<slug:public_id>/", detail.edit_recording, name="recording"),
]
