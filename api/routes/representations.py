"""What one peer knows of another, or of itself. No generating model is called."""

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel

from graphmem.context import portrait
from graphmem.context.portrait import Subject
from graphmem.db.graph import without_replanning
from graphmem.domain import configuration
from graphmem.store.tenancy import peers

from ..http.dependencies import TheEngine, TheWorkspace
from ..http.errors import validated
from ..http.fields import IdInQuery
from ..http.paths import PEER
from ..http.reach import Reach, reads
from ..schemas.representations import OPTIONS, RepresentationIn, TheOptions
from .cards import CardOut


class RepresentationOut(BaseModel):
    representation: str


class PeerContextOut(RepresentationOut, CardOut):
    peer_id: str
    target_id: str


@post("/representation", status_code=200, opt=reads(Reach.PEER))
async def get_representation(
    engine: TheEngine, named: TheWorkspace, peer_id: FromPath[str], data: JSONBody[RepresentationIn]
) -> RepresentationOut:
    """`session_id` narrows it to that session."""
    lens = await data.allowlisted(engine.graph, named.caller, await named.or_empty(), peer_id)
    subject = Subject(lens, data.target or peer_id, data.selection(usual_limit=25))
    with without_replanning():
        drawn = await portrait.drawn_within(engine, subject, data.tokens)
    return RepresentationOut(representation=drawn.representation.text)


@get("/context", opt=reads(Reach.PEER), dependencies=OPTIONS)
async def get_peer_context(
    engine: TheEngine,
    named: TheWorkspace,
    peer_id: FromPath[str],
    options: TheOptions,
    target: IdInQuery = None,
) -> PeerContextOut:
    """The representation and the card."""
    wanted, workspace = validated(RepresentationIn, "query", options), await named.existing()
    await peers.get(engine.graph, workspace, peer_id)
    subject = Subject(
        lens=await wanted.lens(engine.graph, named.caller, workspace, peer_id),
        about=target or peer_id,
        selection=wanted.selection(usual_limit=100, usually_frequent=True),
        with_card=configuration.resolve("peer_card", "use", True, workspace.configuration),
    )
    with without_replanning():
        drawn = await portrait.drawn_within(engine, subject, wanted.tokens)
    return PeerContextOut(
        peer_id=peer_id,
        target_id=subject.about,
        representation=drawn.representation.text,
        **vars(CardOut.of(drawn.card)),
    )


router = Router(PEER, route_handlers=[get_representation, get_peer_context], tags=["context"])
