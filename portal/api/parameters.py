"""Parses the query string of a search, for the API and for the results page."""

import calendar
import datetime
import math
import re
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from search.errors import QueryError
from search.request import (
    DEFAULT_HIT_LIMIT,
    DEFAULT_LIMIT,
    MAX_HIT_LIMIT,
    MAX_RESULT_WINDOW,
    Filters,
    SearchRequest,
    SortOrder,
)

MAX_PAGE_SIZE = 100
MAX_HIT_COUNT = 10_000  # The product of limit and hit_limit.
MAX_FILTER_VALUE_COUNT = 50


class ParameterError(QueryError):
    """`details` has a message for each invalid parameter."""

    def __init__(self, details: dict[str, str]) -> None:
        super().__init__(" ".join(f"Invalid {name}: {message}" for name, message in details.items()))
        self.details = details


def _create_filter_field() -> serializers.ListField:
    child = serializers.CharField(max_length=255, allow_blank=True, trim_whitespace=False)
    return serializers.ListField(child=child, default=list, max_length=MAX_FILTER_VALUE_COUNT)


class SearchParameters(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, default=1)
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=DEFAULT_LIMIT)
    hit_limit = serializers.IntegerField(min_value=1, max_value=MAX_HIT_LIMIT, default=DEFAULT_HIT_LIMIT)
    sort = serializers.ChoiceField([order.value for order in SortOrder], default=SortOrder.RELEVANCE.value)
    operator = serializers.ChoiceField(["and", "or"], default="and")
    min_confidence = serializers.FloatField(min_value=0, max_value=1, default=None)
    date_from = serializers.CharField(default="", allow_blank=True)
    date_to = serializers.CharField(default="", allow_blank=True)
    collection = _create_filter_field()
    language = _create_filter_field()
    speaker = _create_filter_field()
    series = _create_filter_field()
    person = _create_filter_field()
    genre = _create_filter_field()
    subject = _create_filter_field()
    place = _create_filter_field()
    transcript_status = _create_filter_field()
    recording = _create_filter_field()

    def validate_min_confidence(self, value: float | None) -> float | None:
        if value is not None and math.isnan(value):
            raise serializers.ValidationError("A valid number is required.")
        return value

    def validate_date_from(self, value: str) -> datetime.date | None:
        return _parse_period(value)[0] if value else None

    def validate_date_to(self, value: str) -> datetime.date | None:
        return _parse_period(value)[1] if value else None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["page"] * attrs["limit"] > MAX_RESULT_WINDOW:
            raise serializers.ValidationError(
                {"page": f"page × limit must not exceed {MAX_RESULT_WINDOW:,}."}
            )
        if attrs["hit_limit"] * attrs["limit"] > MAX_HIT_COUNT:
            raise serializers.ValidationError(
                {"hit_limit": f"hit_limit × limit must not exceed {MAX_HIT_COUNT:,}."}
            )
        return attrs


# Creating a serializer copies its fields, which takes longer than validation. This one keeps no state.
_SEARCH_PARAMETERS = SearchParameters()


def parse_search_request(parameters: QueryDict) -> SearchRequest:
    """Raises QueryError, whose message names each invalid parameter."""
    try:
        values = _SEARCH_PARAMETERS.run_validation(parameters)
    except serializers.ValidationError as error:
        details = serializers.as_serializer_error(error).items()
        raise ParameterError({name: _get_first_message(detail) for name, detail in details}) from None
    filters = {name: tuple(filter(None, value)) for name, value in values.items() if isinstance(value, list)}
    return SearchRequest(
        query=parameters.get("q", ""),
        filters=Filters(**filters, date_from=values["date_from"], date_to=values["date_to"]),
        sort=SortOrder(values["sort"]),
        offset=(values["page"] - 1) * values["limit"],
        limit=values["limit"],
        hit_limit=values["hit_limit"],
        min_confidence=values["min_confidence"],
        require_all_terms=values["operator"] == "and",
    )


def _parse_period(value: str) -> tuple[datetime.date, datetime.date]:
    """Return the first and last day of YYYY, YYYY-MM or YYYY-MM-DD."""
    error = serializers.ValidationError("Expected YYYY, YYYY-MM or YYYY-MM-DD.")
    match = re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", value)
    if not match:
        raise error
    year, month, day = match.groups()
    try:
        last_month = int(month or 12)
        last_day = int(day or calendar.monthrange(int(year), last_month)[1])
        first_date = datetime.date(int(year), int(month or 1), int(day or 1))
        return first_date, datetime.date(int(year), last_month, last_day)
    except ValueError:
        raise error from None


def _get_first_message(detail: Any) -> str:
    while not isinstance(detail, str):
        detail = next(iter(detail.values() if isinstance(detail, dict) else detail))
    return detail
