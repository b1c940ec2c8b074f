"""A card or a summary as prose, which the model writes while the client waits."""

from typing import Annotated

from litestar import Router, get
from litestar.params import FromPath, QueryParameter
from pydantic import BaseModel

from graphmem.context import prose
from graphmem.context.prose import SourcedSentence
from graphmem.domain.summaries import SummaryKind
from graphmem.store.tenancy import peers

from ..http.dependencies import TheEngine, TheWorkspace
from ..http.disconnects import while_client_waits
from ..http.errors import AnyRequest
from ..http.fields import IdInQuery
from ..http.paths import PEER, SESSION
from ..http.reach import Reach, reads
from ..schemas.representations import VIEWPOINT, TheViewpoint


class ProseOut(BaseModel):
    sentences: list[SourcedSentence]


@get(f"{PEER}/card/prose", opt=reads(Reach.PEER), dependencies=VIEWPOINT)
async def get_card_as_prose(
    request: AnyRequest,
    engine: TheEngine,
    named: TheWorkspace,
    peer_id: FromPath[str],
    viewpoint: TheViewpoint,
    target: IdInQuery = None,
) -> ProseOut:
    """A sentence's `sources` are conclusions. A card that a user set comes as it is, with none."""
    workspace = await named.existing()
    await peers.get(engine.graph, workspace, peer_id)
    writing = prose.of_card(engine, viewpoint.applied(workspace.lens(peer_id)), target or peer_id)
    return ProseOut(sentences=await while_client_waits(request, writing))


@get(f"{SESSION}/summaries/prose", opt=reads(Reach.MEMBER), dependencies=VIEWPOINT)
async def get_summary_as_prose(
    request: AnyRequest,
    engine: TheEngine,
    named: TheWorkspace,
    session_id: FromPath[str],
    viewpoint: TheViewpoint,
    length: Annotated[SummaryKind, QueryParameter()] = "short",
    peer_perspective: IdInQuery = None,
) -> ProseOut:
    """A sentence's `sources` are messages."""
    lens = named.caller.narrowed((await named.or_empty()).lens(peer_perspective))
    writing = prose.of_summary(engine, viewpoint.applied(lens), session_id, length)
    return ProseOut(sentences=await while_client_waits(request, writing))


router = Router("/", route_handlers=[get_card_as_prose, get_summary_as_prose], tags=["context"])
