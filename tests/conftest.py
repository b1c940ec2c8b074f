import gc
import os
import shutil
from types import SimpleNamespace

import pytest
from hypothesis import settings as hypothesis_settings

from graphmem.access import keyring
from graphmem.api.app import create_app
from graphmem.api.http.retries import ParkedKeys
from graphmem.db.graph import Neo4jAddress, Plans
from graphmem.db.startup import open_graph
from graphmem.domain.grants import Grant
from graphmem.domain.ids import new_id
from graphmem.domain.tenancy import DEFAULT_ORGANIZATION
from graphmem.engine import Engine
from graphmem.settings import Settings
from graphmem.store.tenancy import workspaces
from tests.support import sharing
from tests.support.chat_model import chat_model
from tests.support.coding import Desk
from tests.support.database import neo4j_for_tests
from tests.support.house import House
from tests.support.jobs import cypher, run_jobs
from tests.support.models import scripted_models
from tests.support.programs import ROOT, run
from tests.support.serving import client_of, serving
from tests.support.story import play_demo
from tests.support.talk import Talk

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# As the tests fill the graph, Neo4j would plan each query anew many times over.
Plans.are_frozen = True


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would walk all that torch has imported.


@pytest.fixture(scope="session")
def connection(pytestconfig, tmp_path_factory):
    home = tmp_path_factory.mktemp("neo4j")
    folder = sharing.common_folder(pytestconfig) or home.parent
    return Neo4jAddress(**sharing.shared(folder, neo4j_for_tests(home)))


@pytest.fixture(scope="session")
async def graph(connection, pytestconfig, tmp_path_factory):
    # Two processes that make the same indexes at once can stall Neo4j.
    folder = sharing.common_folder(pytestconfig) or tmp_path_factory.getbasetemp()
    with sharing.locked(folder / "migrating", sharing.EXCLUSIVE):
        opened = await open_graph(connection)
    yield opened
    await opened.close()


@pytest.fixture
async def workspace(graph):
    return (await workspaces.ensure(graph, DEFAULT_ORGANIZATION, new_id()))[0]


@pytest.fixture
async def engine(graph, tmp_path):
    return Engine(
        graph, Settings(home=tmp_path, job_retry_seconds=0, dream_hours=0), scripted_models()
    )


@pytest.fixture
def drain(engine):
    return lambda workspace: run_jobs(engine, workspace)


@pytest.fixture
def talk(engine, workspace):
    return Talk(engine, workspace)


@pytest.fixture
def script(engine):
    """What the scripted model replies when the sentence or question holds a key."""
    return engine.models.deriver.script


@pytest.fixture(scope="session")
async def demo(graph):
    """A server with the scripted models, and the `workspace` of the demo. Tests only read it."""
    engine = Engine(graph, Settings(job_retry_seconds=0, dream_hours=0), scripted_models())
    async with serving(engine) as url:
        yield SimpleNamespace(url=url, engine=engine, workspace=await play_demo(engine, url))


@pytest.fixture(scope="session")
async def chromium():
    """The system's if there is one, and else that of `playwright install chromium`."""
    from playwright.async_api import async_playwright

    installed = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=installed)
        yield browser
        await browser.close()


@pytest.fixture(scope="session")
async def shared_server():
    """Making an application and stopping its server take longer than most tests."""
    app = create_app(None)
    async with serving(None, app) as url:
        yield app, url


@pytest.fixture
def thinking_url(shared_server, engine):
    """A server with the scripted models."""
    app, url = shared_server
    app.state.update(engine=engine, parked_keys=ParkedKeys())
    return url


@pytest.fixture
async def thinking(thinking_url, workspace):
    async with client_of(thinking_url, workspace) as client:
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
async def house(thinking, engine, workspace):
    made = House(thinking, engine, workspace)
    await made.open("quiet")
    return made


@pytest.fixture
def desk(thinking, engine, workspace):
    return Desk(House(thinking, engine, workspace))


@pytest.fixture(scope="session")
async def client_wheel(tmp_path_factory):
    """graphmem-client, built by way of its source distribution."""
    folder = tmp_path_factory.mktemp("client")
    await run(os.getenv("UV", "uv"), "build", "--out-dir", folder, ROOT / "clients/python")
    return next(folder.glob("*.whl"))


@pytest.fixture
def model():
    with chat_model() as server:
        yield server
