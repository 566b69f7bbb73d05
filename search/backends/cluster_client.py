"""Sends requests through the official client of the product that answers at a URL."""

import json
import threading
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from search.errors import BackendError, MissingIndexError

READ_TIMEOUT = 10.0
WRITE_TIMEOUT = 120.0
UNAVAILABLE_MESSAGE = "The search cluster is unavailable. Try again later; no change to the archive is lost."
REJECTED_MESSAGE = "The search cluster rejected the request."

# Receives the method, path, query parameters, body and timeout; returns the decoded response.
Transport = Callable[[str, str, Mapping[str, str], bytes | None, float], Any]


class ClusterClient:
    """Credentials are an Elasticsearch API key, or a user name and password in `url`."""

    def __init__(self, url: str, api_key: str = "", ca_path: str = "") -> None:
        self._url, self._api_key, self._ca_path = url, api_key, ca_path
        self._transport: Transport | None = None
        self._lock = threading.Lock()

    def send_request(
        self, method: str, path: str, body: Any = None, *, timeout: float = READ_TIMEOUT, **parameters: str
    ) -> Any:
        """`body` is a JSON value, or the bytes of a bulk request."""
        with self._lock:
            if self._transport is None:
                self._transport = self._create_transport()
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode("ascii")
        return self._transport(method, path, parameters, data, timeout)

    def _create_transport(self) -> Transport:
        try:
            parts = urlsplit(self._url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("expected http://HOST:PORT or https://HOST:PORT")
            port = parts.port or (443 if parts.scheme == "https" else 80)
            url = parts._replace(netloc=parts.netloc if parts.port else f"{parts.netloc}:{port}").geturl()
            # The Elasticsearch client refuses other products, so the OpenSearch client asks which one it is.
            opensearch = _create_opensearch_transport(url, self._api_key, self._ca_path)
            version = opensearch("GET", "/", {}, None, READ_TIMEOUT)["version"]
            if version.get("distribution") == "opensearch":
                return opensearch
            major_version = int(version["number"].partition(".")[0])
            return _create_elasticsearch_transport(url, self._api_key, self._ca_path, major_version)
        except ImportError as error:
            raise BackendError("RAADI_SEARCH_URL needs the `cluster` extra.", str(error)) from error
        except (ValueError, KeyError, TypeError, OSError) as error:
            message = "RAADI_SEARCH_URL does not name an Elasticsearch or OpenSearch cluster."
            raise BackendError(message, repr(error)) from error


def _create_opensearch_transport(url: str, api_key: str, ca_path: str) -> Transport:
    from opensearchpy import OpenSearch, OpenSearchException

    headers = {"authorization": f"ApiKey {api_key}"} if api_key else {}
    try:
        client = OpenSearch(url, ca_certs=ca_path or None, headers=headers, max_retries=1)
    except OpenSearchException as error:
        raise ValueError(error) from error

    def send_request(
        method: str, path: str, parameters: Mapping[str, str], body: bytes | None, timeout: float
    ) -> Any:
        try:
            return client.transport.perform_request(
                method,
                path,
                {**parameters, "request_timeout": timeout},
                body,
                headers=_build_headers(path, "application/%s"),
            )
        except OpenSearchException as error:
            raise _translate_error(getattr(error, "status_code", None), error) from error

    return send_request


def _create_elasticsearch_transport(url: str, api_key: str, ca_path: str, major_version: int) -> Transport:
    from elasticsearch import ApiError, Elasticsearch, TransportError, __version__

    # By default the client asks for its own major version, which an older server refuses.
    media_type = f"application/vnd.elasticsearch+%s; compatible-with={min(major_version, __version__[0])}"
    options = {"ca_certs": ca_path} if ca_path and url.startswith("https") else {}
    client = Elasticsearch(url, api_key=api_key or None, max_retries=1, **options)

    def send_request(
        method: str, path: str, parameters: Mapping[str, str], body: bytes | None, timeout: float
    ) -> Any:
        try:
            return (
                client.options(request_timeout=timeout)
                .perform_request(
                    method, path, params=parameters, headers=_build_headers(path, media_type), body=body
                )
                .body
            )
        except (ApiError, TransportError) as error:
            raise _translate_error(getattr(error, "status_code", None), error) from error

    return send_request


def _build_headers(path: str, media_type: str) -> dict[str, str]:
    """`media_type` has a %s for the format."""
    body_format = "x-ndjson" if path.endswith("/_bulk") else "json"
    return {"accept": media_type % "json", "content-type": media_type % body_format}


def _translate_error(status: object, error: Exception) -> BackendError:
    if status == 404:
        return MissingIndexError()
    is_rejected = isinstance(status, int) and status < 500 and status != 429
    return BackendError(REJECTED_MESSAGE if is_rejected else UNAVAILABLE_MESSAGE, str(error))
