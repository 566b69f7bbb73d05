"""Turns errors into RFC 9457 problem details."""

import logging
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, JsonResponse
from rest_framework import exceptions, serializers

from ingest.errors import ArchiveError, CurationError, MetadataError
from ingest.transcripts.corrections import ConflictError
from ingest.uploads.receiving import OffsetError
from portal.api.parameters import ParameterError
from search.errors import BackendError, QueryError

CONTENT_TYPE = "application/problem+json"
BACKEND_RETRY_DELAY = 30

logger = logging.getLogger(__name__)


class FieldErrorSerializer(serializers.Serializer):
    field = serializers.CharField(help_text="A parameter, or a path in the body such as `segments.0.end`.")
    detail = serializers.CharField()


class ProblemSerializer(serializers.Serializer):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True, required=False)  # type: ignore[assignment]
    offset = serializers.IntegerField(required=False, help_text="Where an uploaded file continues.")


def build_problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: Any
) -> JsonResponse:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail, **members}
    return JsonResponse(body, status=status, content_type=CONTENT_TYPE, headers=headers)


def convert_error(error: Exception) -> JsonResponse:
    match error:
        case exceptions.ValidationError():
            return _describe_fields(error.detail)
        case ParameterError():
            return _describe_fields(error.details)
        case QueryError():
            return build_problem(400, str(error), errors=[{"field": "q", "detail": str(error)}])
        case MetadataError() | CurationError() if error.field_name:
            return _describe_fields({error.field_name: str(error)})
        case OffsetError():
            return build_problem(409, str(error), offset=error.offset)
        case ConflictError():
            return build_problem(409, str(error))
        case RequestDataTooBig():
            return build_problem(413, "The JSON body is larger than the limit of 2.5 MB.")
        case ArchiveError() | SuspiciousOperation():
            return build_problem(400, str(error))
        case Http404():
            return build_problem(404, "The resource does not exist, or is not visible to this client.")
        case exceptions.APIException():
            return build_problem(error.status_code, str(error.detail), _build_headers(error))
        case BackendError():
            logger.warning("%s %s", error, error.detail)
            return build_problem(503, str(error), {"Retry-After": str(BACKEND_RETRY_DELAY)})
    logger.error("An API request failed", exc_info=error)
    return build_problem(500, "The request failed. The server's log has the cause.")


def _build_headers(error: exceptions.APIException) -> dict[str, str]:
    if delay := getattr(error, "wait", None):
        return {"Retry-After": str(delay)}
    return {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}


def _describe_fields(details: Any) -> JsonResponse:
    messages = dict(_list_messages(details))
    detail = " ".join(f"Invalid {name}: {message}" for name, message in messages.items())
    return build_problem(400, detail, errors=[{"field": k, "detail": v} for k, v in messages.items()])


def _list_messages(details: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Flatten the nested lists and dictionaries of a serializer's errors."""
    if isinstance(details, str):
        yield ".".join(path) or "body", str(details)
        return
    for key, item in details.items() if isinstance(details, dict) else enumerate(details):
        is_message = key == "non_field_errors" or (isinstance(details, list) and isinstance(item, str))
        yield from _list_messages(item, path if is_message else (*path, str(key)))
