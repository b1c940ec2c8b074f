import pytest

from tests.support.jobs import cypher
from tests.support.processes import variables_for


@pytest.fixture(scope="module")
async def quiet_neo4j(connection, graph):
    """Without what would set a real worker to other tests' workspaces."""
    leftovers = "MATCH (n:Job|VectorCache) DETACH DELETE n"
    await cypher(graph, leftovers)
    yield variables_for(connection)
    await cypher(graph, leftovers)
