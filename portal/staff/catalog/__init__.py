"""The pages that import and export the catalog."""

from portal.staff.catalog.views import respond_with_catalog, urlpatterns

__all__ = ["respond_with_catalog", "urlpatterns"]
