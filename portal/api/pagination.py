"""Keyset pagination: a cursor holds the sort key of the last row, so edits shift no page."""

import base64
from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request

from portal.pages.site import build_absolute_url

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
ID_KEY = serializers.IntegerField()
TEXT_KEY = serializers.CharField(trim_whitespace=False)


class PageParameters(serializers.Serializer):
    cursor = serializers.CharField(max_length=5000, default="", help_text="From the previous page's `next`.")
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=DEFAULT_PAGE_SIZE)


def describe_page(item_serializer: type[serializers.Serializer]) -> type[serializers.Serializer]:
    fields = {"next": serializers.CharField(allow_null=True), "results": item_serializer(many=True)}
    name = item_serializer.__name__.replace("Serializer", "PageSerializer")
    return type(name, (serializers.Serializer,), fields)


def paginate_queryset(
    request: Request,
    query: dict[str, Any],
    rows: QuerySet[Any],
    serialize: Callable[[list[Any]], Any],
    key: str = "pk",
) -> dict[str, Any]:
    """`key` is a unique column, with a leading "-" for descending order."""
    column = key.removeprefix("-")
    if query["cursor"]:
        value = _decode_cursor(query["cursor"], ID_KEY if column == "pk" else TEXT_KEY)
        rows = rows.filter(**{f"{column}__{'gt' if key == column else 'lt'}": value})
    page = list(rows.order_by(key)[: query["limit"] + 1])
    next_url = None
    if len(page) > query["limit"]:
        page.pop()
        parameters = request.query_params.copy()
        parameters["cursor"] = _encode_cursor(getattr(page[-1], column))
        next_url = build_absolute_url(request, f"{request.path}?{parameters.urlencode()}")
    return {"next": next_url, "results": serialize(page)}


def _encode_cursor(value: int | str) -> str:
    return base64.urlsafe_b64encode(str(value).encode()).decode()


def _decode_cursor(cursor: str, field: serializers.Field) -> Any:
    try:
        return field.run_validation(base64.urlsafe_b64decode(cursor).decode())
    except (ValueError, serializers.ValidationError):
        raise serializers.ValidationError({"cursor": "Use the URL in the previous page's next."}) from None
