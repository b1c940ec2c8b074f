import httpx
import pytest

from graphmem.engine import Engine
from graphmem.settings import Settings
from tests.support.serving import client_of, serving


@pytest.fixture(scope="session")
async def url(graph):
    """A server whose models never load, which capture must not need."""
    async with serving(Engine(graph, Settings())) as address:
        yield address


@pytest.fixture(scope="session")
async def root(url):
    async with httpx.AsyncClient(base_url=url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
async def api(url, workspace):
    """A client whose paths start inside a fresh workspace."""
    async with client_of(url, workspace) as client:
        yield client


@pytest.fixture
def say(thinking, drain, workspace):
    """Posts a message through the API, and runs the jobs that it queues."""

    async def said(peer, content, session="s", **more):
        message = {"peer_id": peer, "content": content, **more}
        reply = await thinking.post(f"/sessions/{session}/messages", json={"messages": [message]})
        await drain(workspace)
        return reply.raise_for_status().json()[0]

    return said
