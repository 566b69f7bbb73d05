"""Bounds request bodies, which Django's ASGI handler writes to disk before any view can refuse them."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

MAX_BODY_SIZE = 210 * 10**6  # Above the largest catalog. Audio arrives in smaller chunks.

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class BodyLimitMiddleware:
    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self._application = application

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        declared_size = dict(scope.get("headers", ())).get(b"content-length", b"")
        if declared_size.isdigit() and int(declared_size) > MAX_BODY_SIZE:
            await _refuse_request(send)
            return
        received_size = 0

        async def receive_within_limit() -> Message:
            """A chunked body declares no size. Django drops a request whose client has disconnected."""
            nonlocal received_size
            message = await receive()
            received_size += len(message.get("body", b""))
            if received_size > MAX_BODY_SIZE:
                await _refuse_request(send)
                return {"type": "http.disconnect"}
            return message

        await self._application(scope, receive_within_limit, send)


async def _refuse_request(send: Send) -> None:
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    text = f"The request is larger than the limit of {MAX_BODY_SIZE // 10**6} MB.\n"
    await send({"type": "http.response.body", "body": text.encode()})
