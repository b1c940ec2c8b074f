import ssl

import httpx
import pytest

from graphmem.access import keyring
from graphmem.access.grants import Grant
from graphmem.engine import Engine
from graphmem.settings import Settings
from tests.support.jobs import cypher
from tests.support.serving import serving


@pytest.fixture(scope="session")
async def url(graph):
    """A server whose models never load, which capture must not need."""
    async with serving(Engine(graph, Settings())) as address:
        yield address


@pytest.fixture(scope="session")
async def root(url):
    async with httpx.AsyncClient(base_url=url, timeout=30, trust_env=False) as client:
        yield client


def _client_of(address, workspace):
    base_url = f"{address}/v3/workspaces/{workspace.id}"
    # Loading the usual certificates takes longer than most of these tests.
    no_certificates = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return httpx.AsyncClient(base_url=base_url, timeout=30, trust_env=False, verify=no_certificates)


@pytest.fixture
async def api(url, workspace):
    """A client whose paths start inside a fresh workspace."""
    async with _client_of(url, workspace) as client:
        yield client


@pytest.fixture
async def thinking_url(engine):
    """A server with the scripted models."""
    async with serving(engine) as address:
        yield address


@pytest.fixture
async def thinking(thinking_url, workspace):
    async with _client_of(thinking_url, workspace) as client:
        yield client


@pytest.fixture
async def mint(graph):
    """Makes a key, and returns the headers that carry it. All keys are removed afterwards."""

    async def headers(**grant):
        token, _ = await keyring.mint(graph, Grant(**grant))
        return {"Authorization": f"Bearer {token}"}

    yield headers
    await cypher(graph, "MATCH (n:Key) DELETE n")


@pytest.fixture
def say(thinking, drain, workspace):
    """Posts a message through the API, and runs the jobs that it queues."""

    async def said(peer, content, session="s", **more):
        message = {"peer_id": peer, "content": content, **more}
        reply = await thinking.post(f"/sessions/{session}/messages", json={"messages": [message]})
        await drain(workspace)
        return reply.raise_for_status().json()[0]

    return said
