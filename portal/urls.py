"""The portal's routes."""

from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from portal.oai.views import answer_request
from portal.pages.urls import file_urlpatterns

urlpatterns = [
    path("api/v1/", include("portal.segmentation.api_urls")),
    path("api/v1/", include("portal.api.urls")),
    path("iiif/", include("portal.iiif.urls")),
    path("oai", answer_request, name="oai"),
    path("", include(file_urlpatterns)),
    # Pages are under /fr/, /so/ and /ar/. English has no prefix.
    *i18n_patterns(
        path("", include("portal.access_requests")),
        path("staff/", include("portal.staff.urls")),
        path("", include("portal.segmentation.urls")),
        path("", include("portal.pages.urls")),
        prefix_default_language=False,
    ),
]
