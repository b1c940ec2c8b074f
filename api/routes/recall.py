"""Recall: the conclusions and messages that bear on a query, with no generating model."""

from typing import Annotated, Literal

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel, Field

from graphmem.coding.skills import library
from graphmem.domain.answers import Hit
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.ids import Id
from graphmem.domain.tenancy import Workspace
from graphmem.recall import search

from ..http.dependencies import TheEngine, TheWorkspace
from ..http.disconnects import while_client_waits
from ..http.errors import AnyRequest
from ..http.fields import WITHOUT_NUL
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads
from ..schemas.explanations import Explainable, Explained
from ..schemas.lens import Narrowed
from ..schemas.objects import ConclusionNode, MessageNode, SkillOut

_MOST_SKILLS = 3


class RecallIn(Narrowed, Explainable):
    query: Annotated[str, Field(min_length=1, max_length=25_000), WITHOUT_NUL]
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    observer: Id | None = None
    target: Id | None = None


class ConclusionHit(Explained, ConclusionNode):
    pass


class MessageHit(Explained, MessageNode):
    pass


class SkillHit(Explained, SkillOut):
    type: Literal["skill"] = "skill"


class Recalled(BaseModel):
    items: list[ConclusionHit | MessageHit | SkillHit]


def _scored(workspace: Workspace, hit: Hit, explain: bool) -> ConclusionHit | MessageHit:
    item = hit.item
    shown = (
        ConclusionHit.of(item) if isinstance(item, Conclusion) else MessageHit.of(workspace, item)
    )
    shown.score, shown.reasons = hit.score, hit.reasons if explain else None
    return shown


@post(f"{WORKSPACE}/recall", status_code=200, opt=reads(Reach.WORKSPACE))
async def recall(
    request: AnyRequest, engine: TheEngine, named: TheWorkspace, data: JSONBody[RecallIn]
) -> Recalled:
    """Best first. With an `observer`, only what that peer witnessed or believes.

    Approved skills that fit the query lead, unless it has a `target`.
    """
    workspace = await named.existing()
    lens = await data.allowlisted(engine.graph, named.caller, workspace, data.observer)
    about = [data.target] if data.target else None
    searching = search.recall(engine, lens, data.query, data.limit, about, data.without)
    hits = await while_client_waits(request, searching)
    fitting = [] if about else await library.matching(engine.graph, lens, data.query)
    skills = [SkillHit.of(skill) for skill in fitting[:_MOST_SKILLS]]
    for skill in skills:
        skill.score = hits[0].score if hits else 1.0
    items: list[ConclusionHit | MessageHit | SkillHit] = [*skills]
    items += [_scored(workspace, hit, data.explain) for hit in hits]
    return Recalled(items=items[: data.limit])


router = Router("/", route_handlers=[recall], tags=["recall"])
