"""Generates the OpenAPI document from the handlers' declarations. Only the schema's view imports it."""

import inspect
from functools import cache
from importlib.metadata import version
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from portal.api import problems
from portal.api.endpoint import Operation

SECURITY_SCHEMES = {"token": {"type": "http", "scheme": "bearer"}}


class OperationSchema(AutoSchema):
    @property
    def handler(self) -> Any:
        return getattr(self.view, self.method.lower())

    @property
    def operation(self) -> Operation:
        return self.handler.operation

    def is_excluded(self) -> bool:
        return not hasattr(self.handler, "operation")

    def get_operation_id(self) -> str:
        return self.method.lower() + type(self.view).__name__.removesuffix("View")

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2].replace("api", "text")]

    def get_summary(self) -> str:
        return (inspect.getdoc(self.handler) or "").partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        text = (inspect.getdoc(self.handler) or "").partition("\n")[2].strip()
        return f"{text}\n\nRole: {self.operation.role}.".strip() if self.operation.role else text

    def get_auth(self) -> list[Any]:
        return [{"token": []}] if self.operation.role else [{}, {"token": []}]

    def get_override_parameters(self) -> list[Any]:
        query = self.operation.query or self.operation.documented_query
        parameters: list[Any] = [query] if query else []
        for name, choices in getattr(self.view, "path_choices", {}).items():
            parameters.append(OpenApiParameter(name, str, "path", enum=list(choices)))
        if self.method != "GET" and getattr(self.view, "locked_model", None):
            description = "The ETag of a GET of this URL. A stale one gets 412."
            parameters.append(OpenApiParameter("If-Match", str, "header", description=description))
        return parameters

    def get_request_serializer(self) -> Any:
        if content_type := self.operation.body_content_type:
            return {content_type: OpenApiTypes.BINARY}
        return self.operation.body

    def get_response_serializers(self) -> Any:
        operation = self.operation
        responses: dict[Any, Any] = {
            ("default", problems.CONTENT_TYPE): OpenApiResponse(problems.ProblemSerializer, "An error.")
        }
        if operation.status == 204:
            return responses | {204: OpenApiResponse(None, "Done.")}
        for content_type in operation.content_types:
            is_json = content_type == "application/json"
            content = (operation.response or OpenApiTypes.OBJECT) if is_json else OpenApiTypes.BINARY
            responses[operation.status, content_type] = OpenApiResponse(content, "Success.")
        return responses

    def _is_list_view(self, serializer: Any = None) -> bool:
        """Pages are declared as serializers of their own."""
        return False


@cache
def build_document() -> dict[str, Any]:
    document = SchemaGenerator().get_schema(public=True)
    document["info"] = {"title": "Raadi API", "version": version("raadi")}
    document["components"]["securitySchemes"] = SECURITY_SCHEMES
    return document
