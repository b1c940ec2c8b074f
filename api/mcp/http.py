"""MCP over streamable HTTP. It keeps no state, so any process can serve any request."""

import asyncio
from typing import Any

import httpx
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from graphmem.client import Client

from .scene import Defaults
from .server import create_server


class _InProcess(httpx.BaseTransport):
    """From a tool's thread into the application, by the front door and with the caller's key."""

    def __init__(self, app: Any) -> None:
        self._inner, self._loop = httpx.ASGITransport(app), asyncio.get_running_loop()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return asyncio.run_coroutine_threadsafe(self._answer(request), self._loop).result()

    async def _answer(self, request: httpx.Request) -> httpx.Response:
        reply = await self._inner.handle_async_request(request)
        return httpx.Response(reply.status_code, headers=reply.headers, content=await reply.aread())


async def answer(app: Any, key: str | None, defaults: Defaults, *exchange: Any) -> None:
    """`exchange` is the request's ASGI scope, receive and send."""
    with Client("http://localhost", key, _InProcess(app)) as client:
        server = create_server(lambda: defaults.scene(client))
        manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(*exchange)
