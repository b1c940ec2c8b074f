"""How tidy a workspace's memory is."""

from litestar import Router, get

from graphmem.store import hygiene
from graphmem.store.hygiene import Hygiene

from ..dependencies import TheGraph, TheWorkspace
from ..paths import WORKSPACE
from ..reach import Reach, reads


@get("/hygiene", opt=reads(Reach.WORKSPACE))
async def get_hygiene(graph: TheGraph, named: TheWorkspace) -> Hygiene:
    """Duplicates, observers per fact, rejected facts and the job that has waited longest."""
    return await hygiene.measure(graph, await named.existing())


router = Router(WORKSPACE, route_handlers=[get_hygiene], tags=["workspaces"])
