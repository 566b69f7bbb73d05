"""Runs each request's middleware and view in one pooled thread.

Django's own ASGI handler switches threads twice per middleware, and opens the database for each request.
Together those take longer than a search.
"""

from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

THREAD_COUNT = 64  # A streamed response holds no thread once its view has returned.


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        executor = ThreadPoolExecutor(THREAD_COUNT, "request")
        self._run_in_pool = sync_to_async(self._handle_request, thread_sensitive=False, executor=executor)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await self._run_in_pool(request)

    def _handle_request(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            # A connection to a database server can break while it is idle, and counts against its limit.
            if connection.vendor != "sqlite" or connection.errors_occurred:
                connection.close()
