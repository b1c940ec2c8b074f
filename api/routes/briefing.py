"""The memory that a hook puts into a coding assistant's prompt."""

from typing import Annotated

from litestar import Router, post
from litestar.params import FromPath, JSONBody
from pydantic import Field

from graphmem.coding import briefing
from graphmem.coding.briefing import Briefing
from graphmem.db.graph import without_replanning
from graphmem.domain.ids import Id

from ..http.dependencies import TheEngine, TheWorkspace
from ..http.fields import WITHOUT_NUL
from ..http.paths import PEER
from ..http.reach import Reach, reads
from ..schemas.lens import LensOptions


class BriefingIn(LensOptions):
    """`tokens` is a hard limit. `exclude` has the ids that the assistant was given already.

    `error` is the output of a command that has just failed.
    """

    query: Annotated[str, Field(max_length=4_000), WITHOUT_NUL] | None = None
    error: Annotated[str, Field(max_length=4_000), WITHOUT_NUL] | None = None
    tokens: Annotated[int, Field(ge=0, le=10_000)] = 600
    exclude: list[Id] = Field(default_factory=list, max_length=1_000)


@post(f"{PEER}/briefing", status_code=200, opt=reads(Reach.PEER))
async def get_briefing(
    engine: TheEngine, named: TheWorkspace, peer_id: FromPath[str], data: JSONBody[BriefingIn]
) -> Briefing:
    """Always under the `coding` profile. With a `query` or an `error`, only what bears on it."""
    lens = data.applied((await named.or_empty()).lens(peer_id))
    with without_replanning():
        told = frozenset(data.exclude)
        return await briefing.brief(engine, lens, data.tokens, data.query, told, data.error)


router = Router("/", route_handlers=[get_briefing], tags=["assistants"])
