"""The segmentation route under /api/v1/."""

from django.urls import path

from portal.segmentation.api import SegmentView

urlpatterns = [path("segment/", SegmentView.as_view(), name="api-segment")]
