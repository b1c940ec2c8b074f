"""What handlers ask for by name. A handler's parameter must be called as its key in `PROVIDERS`."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, cast

from litestar.datastructures import State
from litestar.di import NamedDependency, Provide
from litestar.params import FromPath, FromQuery, QueryParameter, SkipValidation

from graphmem.engine import Engine
from graphmem.records import DEFAULT_ORGANIZATION, Paging, Workspace
from graphmem.store import workspaces
from graphmem.store.graph import Graph

from .retries import ParkedKeys


@dataclass(frozen=True)
class NamedWorkspace:
    """The workspace in the path. Handlers look it up, so that a refused request creates nothing."""

    graph: Graph
    organization: str
    name: str

    async def existing(self) -> Workspace:
        return await workspaces.get(self.graph, self.organization, self.name)

    async def ensured(self) -> Workspace:
        workspace, _ = await workspaces.ensure(self.graph, self.organization, self.name)
        return workspace

    async def or_empty(self) -> Workspace:
        """For reads that find nothing in an unknown workspace: no node carries the empty uid."""
        found = await workspaces.find(self.graph, self.organization, self.name)
        return found or Workspace(self.name, "", self.organization, {}, {}, datetime.now(UTC))


TheEngine = NamedDependency[SkipValidation[Engine]]
TheGraph = NamedDependency[SkipValidation[Graph]]
TheParkedKeys = NamedDependency[SkipValidation[ParkedKeys]]
TheOrganization = NamedDependency[str]
TheWorkspace = NamedDependency[SkipValidation[NamedWorkspace]]
ThePaging = NamedDependency[SkipValidation[Paging]]


async def _engine(state: State) -> Engine:
    return cast("Engine", state.engine)


async def _graph(engine: TheEngine) -> Graph:
    return engine.graph


async def _parked_keys(state: State) -> ParkedKeys:
    return cast("ParkedKeys", state.parked_keys)


async def _organization() -> str:
    return DEFAULT_ORGANIZATION


async def _workspace(
    graph: TheGraph, organization: TheOrganization, workspace_id: FromPath[str]
) -> NamedWorkspace:
    return NamedWorkspace(graph, organization, workspace_id)


async def _paging(
    page: Annotated[int, QueryParameter(ge=1, le=10**9)] = 1,
    size: Annotated[int, QueryParameter(ge=1, le=100)] = 50,
    reverse: FromQuery[bool] = False,
) -> Paging:
    return Paging(page, size, reverse)


PROVIDERS = {
    "engine": Provide(_engine),
    "graph": Provide(_graph),
    "parked_keys": Provide(_parked_keys),
    "organization": Provide(_organization),
    "named": Provide(_workspace),
    "paging": Provide(_paging),
}
