"""A real HTTP server inside the test's event loop."""

import asyncio
import contextlib
import socket
import ssl

import httpx
import uvicorn

from graphmem.api.app import create_app
from tests.support import sharing


class _Server(uvicorn.Server):
    def capture_signals(self):
        """Ctrl-C stays pytest's."""
        return contextlib.nullcontext()


@contextlib.asynccontextmanager
async def serving(engine, app=None):
    """Serve `engine`, or else `app`, on a free loopback port, and yield its URL."""
    assert not sharing.keys_may_appear(), "Mark this test `served`."
    server = _Server(uvicorn.Config(app or create_app(engine), log_config=None, access_log=False))
    # Listening already, so a request that comes before the server has started just waits.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # asyncio does not set this on a ready-made socket, and each reply would wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            while not (server.started or running.done()):
                await asyncio.sleep(0.01)
            server.should_exit = True
            await running


def client_of(address, workspace):
    base_url = f"{address}/v3/workspaces/{workspace.id}"
    # Loading the usual certificates takes longer than most of these tests.
    no_certificates = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return httpx.AsyncClient(
        base_url=base_url, timeout=120, trust_env=False, verify=no_certificates
    )
