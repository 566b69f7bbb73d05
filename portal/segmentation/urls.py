"""The segmentation page's route."""

from django.urls import path

from portal.segmentation.page import show_segmentation

urlpatterns = [path("segment/", show_segmentation, name="segment")]
