"""Peers."""

from functools import partial
from typing import Literal

from litestar import Response, Router, delete, post, put
from litestar.params import FromPath, JSONBody

from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.domain.metadata_keys import marked_consent
from graphmem.store.deletion import cascade, consent
from graphmem.store.messages import sessions
from graphmem.store.tenancy import peers

from ..http.dependencies import TheCaller, TheEngine, TheGraph, ThePaging, TheWorkspace
from ..http.fields import Body, Filtered, Metadata, PageOut, paged
from ..http.paths import PEER, WORKSPACE
from ..http.reach import Reach, is_member, reads, writes
from ..http.untrusted import refuse_changes
from ..schemas.configuration import PeerConfiguration, stored
from ..schemas.dry_run import DRY_RUN, IsDryRun
from ..schemas.objects import PeerOut, SessionOut


class PeerChange(Body):
    metadata: JSONBody[Metadata] | None = None
    configuration: PeerConfiguration | None = None


class PeerIn(PeerChange):
    id: Id


class PeerSelection(Filtered):
    kind: Literal["all", "scope"] | None = None


@post(f"{WORKSPACE}/peers", opt=reads(Reach.NAMED_IN_BODY))
async def get_or_create_peer(
    graph: TheGraph, caller: TheCaller, named: TheWorkspace, data: JSONBody[PeerIn]
) -> Response[PeerOut]:
    """201 if it was made. Otherwise 200, and the fields given replace its own."""
    stranger = caller.session and not await is_member(graph, caller, data.id, [caller.session])
    if stranger or caller.peer not in (None, data.id):
        raise caller.refusal("reach this peer")
    workspace = await named.ensured()
    if caller.read_only or caller.session:
        if data.model_fields_set - {"id"}:
            raise caller.refusal("change a peer")
        return Response(
            PeerOut.of(workspace, await peers.get(graph, workspace, data.id)), status_code=200
        )
    if caller.untrusted:
        existing = await peers.find(graph, workspace, data.id)
        refuse_changes(caller, existing, data.metadata, stored(data.configuration))
        if not existing and marked_consent(data.metadata or {}):
            raise caller.refusal("give a peer's consent")
    peer, created = await consent.save_peer(
        graph, workspace, data.id, data.metadata, stored(data.configuration)
    )
    return Response(PeerOut.of(workspace, peer), status_code=201 if created else 200)


@post(f"{WORKSPACE}/peers/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_peers(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[PeerSelection]
) -> PageOut[PeerOut]:
    workspace = await named.or_empty()
    page = await peers.page(graph, workspace, data.filters, paging, data.kind)
    return paged(page, partial(PeerOut.of, workspace))


@put(PEER, opt=writes(Reach.PEER))
async def update_peer(
    graph: TheGraph, named: TheWorkspace, peer_id: FromPath[str], data: JSONBody[PeerChange]
) -> PeerOut:
    workspace = await named.ensured()
    changes = data.metadata, stored(data.configuration)
    peer, _ = await consent.save_peer(graph, workspace, peer_id, *changes)
    return PeerOut.of(workspace, peer)


@post(f"{PEER}/sessions", status_code=200, opt=reads(Reach.PEER))
async def list_sessions_of_peer(
    graph: TheGraph,
    named: TheWorkspace,
    peer_id: FromPath[str],
    paging: ThePaging,
    data: JSONBody[Filtered],
) -> PageOut[SessionOut]:
    """Those it has left too."""
    workspace = await named.or_empty()
    page = await sessions.page(graph, workspace, data.filters, paging, peer_id)
    return paged(page, partial(SessionOut.of, workspace))


@delete(PEER, status_code=200, opt=writes(Reach.WORKSPACE), dependencies=DRY_RUN)
async def delete_peer(
    engine: TheEngine, named: TheWorkspace, peer_id: FromPath[str], is_dry_run: IsDryRun
) -> Forgotten:
    """With what it wrote, what it believes and what is believed about it. Its keys are revoked."""
    counts = await cascade.forget_peer(engine.graph, await named.existing(), peer_id, is_dry_run)
    engine.announce_jobs()
    return counts


router = Router(
    "/",
    route_handlers=[
        delete_peer,
        get_or_create_peer,
        list_peers,
        update_peer,
        list_sessions_of_peer,
    ],
    tags=["peers"],
)
