"""Recall: the conclusions and messages that bear on a query, with no generating model."""

from typing import Annotated

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel, Field

from graphmem.recall import search
from graphmem.records import Conclusion, Hit, Workspace

from ..dependencies import TheEngine, TheWorkspace
from ..explaining import Explained, Searching
from ..fields import WITHOUT_NUL, Id
from ..narrowing import Narrowed
from ..paths import WORKSPACE
from ..reach import Reach, reads
from ..shapes import ConclusionNode, MessageNode


class RecallIn(Narrowed, Searching):
    query: Annotated[str, Field(min_length=1, max_length=25_000), WITHOUT_NUL]
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    observer: Id | None = None
    target: Id | None = None


class ConclusionHit(Explained, ConclusionNode):
    pass


class MessageHit(Explained, MessageNode):
    pass


class Recalled(BaseModel):
    items: list[ConclusionHit | MessageHit]


def _scored(workspace: Workspace, hit: Hit, explain: bool) -> ConclusionHit | MessageHit:
    item = hit.item
    shown = (
        ConclusionHit.of(item) if isinstance(item, Conclusion) else MessageHit.of(workspace, item)
    )
    shown.score, shown.reasons = hit.score, hit.reasons if explain else None
    return shown


@post(f"{WORKSPACE}/recall", status_code=200, opt=reads(Reach.WORKSPACE))
async def recall(engine: TheEngine, named: TheWorkspace, data: JSONBody[RecallIn]) -> Recalled:
    """Best first. With an `observer`, only what that peer witnessed or believes."""
    workspace = await named.existing()
    lens = await data.allowlisted(engine.graph, named.caller, workspace, data.observer)
    about = [data.target] if data.target else None
    hits = await search.recall(
        engine, lens, data.query, data.limit, about, data.without, data.expand
    )
    return Recalled(items=[_scored(workspace, hit, data.explain) for hit in hits])


router = Router("/", route_handlers=[recall], tags=["recall"])
