"""The portal's routes."""

from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("portal.api.urls")),
    path("staff/", include("portal.staff.urls")),
    path("", include("portal.pages.urls")),
]
