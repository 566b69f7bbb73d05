"""The base of every API view: authentication, roles, rate limits, validation and conditional requests."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.utils.http import parse_etags
from rest_framework import exceptions
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from ingest.administration.tokens import find_token_account
from ingest.models import Role, User
from portal.api import problems
from portal.api.lookup import get_correctable_recording
from portal.api.throttling import consume_request_limit
from portal.cors import READ_METHODS, allow_anonymous_reads
from portal.rate_limiting import RateLimit

PATH_COLUMNS = {"public_id": "public_id", "collection_slug": "slug"}  # Any other id is a primary key.

Handler = Callable[..., Any]
Values = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Operation:
    """What a handler needs and returns. portal.api.openapi documents it."""

    role: Role | None = None
    query: type[Serializer] | None = None  # Validated, and passed to the handler as `query`.
    body: type[Serializer] | None = None  # Validated, and passed to the handler as `body`.
    response: type[Serializer] | None = None
    status: int = 200
    content_types: tuple[str, ...] = ("application/json",)
    documented_query: type[Serializer] | None = None  # Parameters that the handler parses itself.
    body_content_type: str = ""  # Of a binary body, which the handler reads itself.


def declare_operation(**fields: Any) -> Callable[[Handler], Handler]:
    """Takes the fields of Operation. The handler returns a response, JSON values, or None for no content."""
    operation = Operation(**fields)

    def decorate_handler(handler: Handler) -> Handler:
        @wraps(handler)
        def run_handler(view: "Endpoint", request: Request, **path_values: Any) -> HttpResponseBase:
            if operation.role:
                view.require_role(operation.role)
            inputs = {}
            if operation.query:
                inputs["query"] = operation.query().run_validation(request.query_params)
            if operation.body:
                if "public_id" in path_values:
                    view.check_recording(path_values["public_id"])
                inputs["body"] = operation.body().run_validation(view.read_body())
            if handler.__name__ == "get" or not (view.locked_model and "If-Match" in request.headers):
                return _build_response(handler(view, request, **path_values, **inputs), operation.status)
            with transaction.atomic():
                view.check_precondition(path_values)
                return _build_response(handler(view, request, **path_values, **inputs), operation.status)

        vars(run_handler)["operation"] = operation
        return run_handler

    return decorate_handler


class PreconditionError(exceptions.APIException):
    status_code = 412
    default_detail = "The resource has changed since the ETag in If-Match. Read it again."


class Endpoint(APIView):
    parser_classes: Any = (JSONParser,)
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    # The model whose row, named by the first path parameter, is locked while If-Match is checked.
    locked_model: type[Model] | None = None

    @classmethod
    def as_view(cls, **arguments: Any) -> Any:
        return allow_anonymous_reads(super().as_view(**arguments))

    @property
    def user(self) -> User:
        """The staff account, in a handler that requires a role."""
        assert isinstance(self.request.user, User)
        return self.request.user

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # This also sets the user of Django's request, which `get_viewer` reads.
        request.user = identify_user(request._request)
        self.consume_limit()

    def consume_limit(self, limit: RateLimit | None = None) -> None:
        if retry_delay := consume_request_limit(self.request._request, limit):
            raise exceptions.Throttled(retry_delay)

    def require_role(self, role: Role) -> None:
        if not self.request.user.is_authenticated:
            raise exceptions.NotAuthenticated("Send a token in the header `Authorization: Bearer TOKEN`.")
        if not self.user.has_role(role):
            raise exceptions.PermissionDenied(f"This needs the role {role}, not {self.user.role}.")

    def check_recording(self, public_id: str) -> None:
        """Refuse an edit before its body is read, so that a 404 does not depend on the body."""
        get_correctable_recording(self.user, public_id)

    def read_body(self) -> Any:
        # Reading the body applies Django's size limit, which a streaming parser would bypass.
        _ = self.request.body
        try:
            return self.request.data
        except RecursionError:
            raise exceptions.ParseError("The JSON body is nested too deeply.") from None

    def check_precondition(self, path_values: Values) -> None:
        """Compare If-Match with the ETag that GET would return. Call it in the transaction of the edit."""
        assert self.locked_model is not None
        name, value = next(iter(path_values.items()))
        rows = self.locked_model._default_manager.select_for_update()
        list(rows.filter(**{PATH_COLUMNS.get(name, "pk"): value}).values_list("pk"))
        current = self.get(self.request, **path_values)  # type: ignore[attr-defined]
        if not _matches_etag(self.request.headers["If-Match"], _compute_etag(current)):
            raise PreconditionError

    def handle_exception(self, exc: Exception) -> Any:
        return problems.convert_error(exc)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if response.status_code >= 400 and response["Content-Type"] != problems.CONTENT_TYPE:
            headers = {name: value for name, value in response.items() if name == "Content-Range"}
            response = problems.build_problem(response.status_code, response.reason_phrase, headers)
        elif response.status_code in (200, 201) and not response.streaming and "ETag" not in response:
            etag = response["ETag"] = _compute_etag(response)
            if request.method in READ_METHODS and _matches_etag(request.headers.get("If-None-Match"), etag):
                return HttpResponseNotModified(headers={"ETag": etag})
        if response.status_code == 405:
            response["Allow"] = ", ".join(self.allowed_methods)
        return response


def identify_user(request: HttpRequest) -> User | AnonymousUser:
    """A session counts only for reading, so that no write can be forged from another site."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    # Another scheme may be meant for a proxy.
    if scheme.lower() not in ("bearer", "token"):
        return request.user if request.method in READ_METHODS else AnonymousUser()
    if account := find_token_account(secret.strip()):
        return account
    raise exceptions.AuthenticationFailed("The token is unknown or revoked.")


def _build_response(result: Any, status: int) -> HttpResponseBase:
    if isinstance(result, HttpResponseBase):
        return result
    return HttpResponse(JSONRenderer().render(result), "application/json", status)


def _compute_etag(response: HttpResponse) -> str:
    return f'"{hashlib.sha256(response.content).hexdigest()[:32]}"'


def _matches_etag(header: str | None, etag: str) -> bool:
    """Compression marks an ETag as weak, although it still names the same content."""
    return bool(header) and any(item.removeprefix("W/") in ("*", etag) for item in parse_etags(header or ""))
