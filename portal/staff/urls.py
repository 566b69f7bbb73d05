"""The routes of the staff pages."""

from django.urls import URLPattern, URLResolver, include, path

app_name = "staff"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("portal.staff.login")),
    path("accounts/", include("portal.staff.accounts")),
    path("assignments/", include("portal.staff.assignments")),
    path("audit/", include("portal.staff.audit")),
    path("catalog/", include("portal.staff.catalog")),
    path("dashboard/", include("portal.staff.dashboard")),
    path("headings/", include("portal.staff.headings")),
    path("jobs/", include("portal.staff.jobs")),
    path("recordings/", include("portal.staff.recordings.urls")),
    path("requests/", include("portal.staff.grants")),
    path("settings/", include("portal.staff.site_settings")),
    path("editor/<slug:public_id>/", include("portal.staff.editor.urls")),
    path("review/", include("portal.staff.review")),
    path("tokens/", include("portal.staff.tokens")),
    path("upload/", include("portal.staff.uploads.urls")),
    path("vocabulary/", include("portal.staff.vocabulary")),
]
