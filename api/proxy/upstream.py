"""Passing a request on to the user's own model, and its reply back unchanged."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

import httpx
from litestar import Response
from litestar.response import Stream

from graphmem.domain.chat_messages import text_of
from graphmem.domain.types import Json
from graphmem.errors import NotFoundError, UnavailableError
from graphmem.network import is_this_machine
from graphmem.settings import Settings
from graphmem.settings.routes import shown

_TIMEOUT = httpx.Timeout(600, connect=10)
_PASSED_BACK = ("retry-after", "x-request-id")
_EVENTS, _LAST_EVENT = "text/event-stream", b"[DONE]"
_UNBUFFERED = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}

OnReply = Callable[[str], Awaitable[None]]


class Upstream:
    """The caller's own key is graphmem's, and is never passed on."""

    def __init__(self, settings: Settings) -> None:
        if not settings.proxy_url:
            raise NotFoundError("Set `proxy_url` to your model's address, to use this route.")
        address = httpx.URL(settings.proxy_url.rstrip("/"))
        self._base = address if address.path.strip("/") else address.join("/v1")
        self._key = settings.proxy_api_key

    async def forward(
        self, path: str, body: Json | None = None, on_reply: OnReply | None = None
    ) -> Response[Any]:
        """`on_reply` gets the text of a whole reply, before the caller has seen its end."""
        async with AsyncExitStack() as stack:
            http = await stack.enter_async_context(self._client())
            try:
                sent = http.stream("GET" if body is None else "POST", path, json=body)
                reply = await stack.enter_async_context(sent)
                kind = reply.headers.get("content-type", "application/json").partition(";")[0]
                if reply.is_success and kind == _EVENTS and on_reply:
                    events = _relayed(reply, on_reply, stack.pop_all())
                    return Stream(events, media_type=_EVENTS, headers=_UNBUFFERED)
                content = await reply.aread()
            except httpx.HTTPError as error:
                where = shown(str(self._base))
                raise UnavailableError(f"Cannot reach the model at {where}: {error!r}") from error
        if reply.is_success and on_reply:
            await on_reply(_text_in(content, "message"))
        elif self._key and not reply.is_success:
            content = content.replace(self._key.encode(), b"[key]")
        headers = {it: reply.headers[it] for it in _PASSED_BACK if it in reply.headers}
        # Never HTML, which a browser would run with the explorer's rights.
        kind = "application/json" if kind.endswith("json") else "text/plain"
        return Response(content, status_code=reply.status_code, media_type=kind, headers=headers)

    def _client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            base_url=self._base,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=_TIMEOUT,
            trust_env=not is_this_machine(self._base.host),
        )


async def _relayed(
    reply: httpx.Response, on_reply: OnReply, connection: AsyncExitStack
) -> AsyncIterator[bytes]:
    seen, last = bytearray(), b""
    async with connection:
        async for chunk in reply.aiter_bytes():
            seen += chunk
            if seen[-20:].rstrip().endswith(b"\ndata: " + _LAST_EVENT):
                last = chunk  # A client hangs up as soon as it has read this.
                break
            yield chunk
    events = (line[5:] for line in bytes(seen).splitlines() if line.startswith(b"data:"))
    await on_reply("".join(_text_in(it, "delta") for it in events))
    yield last


def _text_in(document: bytes, field: str) -> str:
    """Of the first choice. A tool call has none."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for choice in json.loads(document)["choices"]:
            if not choice.get("index"):
                return text_of(choice[field].get("content"))
    return ""
