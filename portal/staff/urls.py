"""The routes of the staff pages."""

from django.urls import URLPattern, URLResolver, include, path

app_name = "staff"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("portal.staff.login")),
    path("editor/<slug:public_id>/", include("portal.staff.editor.urls")),
    path("review/", include("portal.staff.review")),
    path("vocabulary/", include("portal.staff.vocabulary")),
]
