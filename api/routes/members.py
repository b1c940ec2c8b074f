"""The peers of a session, and who among them observes whom."""

from functools import partial
from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import FromPath, JSONBody
from pydantic import Field, RootModel

from graphmem.domain.ids import Id
from graphmem.domain.messages import MemberSettings
from graphmem.store.messages import members, sessions
from graphmem.store.tenancy import peers

from ..http.dependencies import TheGraph, ThePaging, TheWorkspace
from ..http.fields import Body, PageOut, paged
from ..http.paths import SESSION
from ..http.reach import Reach, reads, writes
from ..http.untrusted import refuse_silencing
from ..schemas.objects import PeerOut, SessionOut

MAX_PEERS_PER_REQUEST = 1_000


class MemberConfiguration(Body):
    observe_me: bool | None = None
    observe_others: bool | None = None

    def settings(self) -> MemberSettings:
        return MemberSettings(self.observe_me, self.observe_others)


class PeerMap(RootModel[dict[Id, MemberConfiguration | None]]):
    root: Annotated[dict[Id, MemberConfiguration | None], Field(max_length=MAX_PEERS_PER_REQUEST)]

    def settings(self) -> dict[str, MemberSettings]:
        return {
            peer: given.settings() if given else MemberSettings()
            for peer, given in self.root.items()
        }


class PeerIds(RootModel[list[Id]]):
    root: Annotated[list[Id], Field(max_length=MAX_PEERS_PER_REQUEST)]


@post(status_code=200, opt=writes(Reach.SESSION, takes_untrusted=True))
async def add_members(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], data: JSONBody[PeerMap]
) -> SessionOut:
    """A peer that is already a member keeps its settings."""
    refuse_silencing(named.caller, data.settings())
    workspace = await named.ensured()
    session, _ = await sessions.save(graph, workspace, session_id, members=data.settings())
    return SessionOut.of(workspace, session)


@put(opt=writes(Reach.SESSION))
async def replace_members(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], data: JSONBody[PeerMap]
) -> SessionOut:
    workspace = await named.existing()
    session = await members.replace_all(graph, workspace, session_id, data.settings())
    return SessionOut.of(workspace, session)


@delete(status_code=200, opt=writes(Reach.SESSION))
async def remove_members(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], data: JSONBody[PeerIds]
) -> SessionOut:
    """They keep what they learned."""
    workspace = await named.existing()
    return SessionOut.of(workspace, await members.remove(graph, workspace, session_id, data.root))


@get(opt=reads(Reach.MEMBER))
async def list_members(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], paging: ThePaging
) -> PageOut[PeerOut]:
    workspace = await named.or_empty()
    page = await peers.page_in_session(graph, workspace, session_id, paging)
    return paged(page, partial(PeerOut.of, workspace))


@get("/{peer_id:str}/config", opt=reads(Reach.MEMBER))
async def get_member_configuration(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], peer_id: FromPath[str]
) -> MemberSettings:
    return await members.settings_of(graph, await named.existing(), session_id, peer_id)


@put("/{peer_id:str}/config", status_code=204, opt=writes(Reach.SESSION))
async def configure_member(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    peer_id: FromPath[str],
    data: JSONBody[MemberConfiguration],
) -> None:
    """Changes the settings given. A peer that is not a member joins."""
    await members.configure(graph, await named.existing(), session_id, peer_id, data.settings())


router = Router(
    f"{SESSION}/peers",
    route_handlers=[
        add_members,
        replace_members,
        remove_members,
        list_members,
        get_member_configuration,
        configure_member,
    ],
    tags=["members"],
)
