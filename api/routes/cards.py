"""Peer cards. The peer in the path is the observer, and `target` defaults to it."""

from typing import Annotated, Self

from litestar import Router, delete, get, put
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel, Field

from graphmem.domain.beliefs import Card
from graphmem.store.beliefs import cards
from graphmem.store.messages import handouts
from graphmem.store.tenancy import peers

from ..http.dependencies import TheGraph, TheWorkspace
from ..http.fields import WITHOUT_NUL, Body, IdInQuery
from ..http.paths import PEER
from ..http.reach import Reach, reads, writes
from ..schemas.representations import VIEWPOINT, TheViewpoint


class CardIn(Body):
    peer_card: Annotated[
        list[Annotated[str, Field(max_length=25_000)]], Field(max_length=1_000), WITHOUT_NUL
    ]


class CardOut(BaseModel):
    """`peer_card_sources` has each line's conclusion. It is null for a card that a user set."""

    peer_card: list[str] | None
    peer_card_sources: list[str] | None

    @classmethod
    def of(cls, card: Card | None) -> Self:
        lines, sources = (card.lines, card.sources) if card else (None, None)
        return cls(peer_card=lines, peer_card_sources=sources)


@get(opt=reads(Reach.PEER), dependencies=VIEWPOINT)
async def get_card(
    graph: TheGraph,
    named: TheWorkspace,
    peer_id: FromPath[str],
    viewpoint: TheViewpoint,
    target: IdInQuery = None,
) -> CardOut:
    workspace = await named.existing()
    await peers.get(graph, workspace, peer_id)
    card = await cards.read(graph, viewpoint.applied(workspace.lens(peer_id)), target or peer_id)
    await handouts.record(graph, workspace.uid, [], (card and card.sources) or [])
    return CardOut.of(card)


@put(opt=writes(Reach.PEER))
async def set_card(
    graph: TheGraph,
    named: TheWorkspace,
    peer_id: FromPath[str],
    data: JSONBody[CardIn],
    target: IdInQuery = None,
) -> CardOut:
    """It stands as given until it is set again or deleted."""
    workspace = await named.ensured()
    if named.caller.is_narrow and target not in (None, peer_id):
        await peers.require_all(graph, workspace, [str(target)])  # Its key makes no other peer.
    return CardOut.of(
        await cards.set_by_user(graph, workspace, peer_id, target or peer_id, data.peer_card)
    )


@delete(opt=writes(Reach.PEER))
async def unset_card(
    graph: TheGraph, named: TheWorkspace, peer_id: FromPath[str], target: IdInQuery = None
) -> None:
    """Removes a card that was set, so that the one built from observations shows again."""
    await cards.unset(graph, await named.existing(), peer_id, target or peer_id)


router = Router(f"{PEER}/card", route_handlers=[get_card, set_card, unset_card], tags=["context"])
