"""The routes of the staff pages."""

from django.urls import URLPattern, URLResolver, include, path

app_name = "staff"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", include("portal.staff.login")),
]
