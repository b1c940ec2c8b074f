"""OpenAI's chat route, in front of the user's own model."""

from collections.abc import Callable
from typing import Annotated, Any

import httpx
from litestar import Response, Router, get, post
from litestar.exceptions import HTTPException
from litestar.params import HeaderParameter
from pydantic import BaseModel, Field

from graphmem.access import keyring
from graphmem.client import AsyncClient, RefusalError
from graphmem.errors import InvalidInputError
from graphmem.identity import as_id, login_peer

from ..http.access import bearer
from ..http.dependencies import TheCaller, TheEngine
from ..http.disconnects import while_client_waits
from ..http.errors import HANDLERS, AnyRequest, validated
from ..http.reach import Reach, writes
from ..proxy.exchange import Exchange
from ..proxy.upstream import Upstream

_Handler = Callable[[AnyRequest, Exception], Response[Any]]
_KEY = writes(Reach.WORKSPACE)


class _Turn(BaseModel):
    role: str


class _Completion(BaseModel):
    """All other fields are the model's business."""

    messages: Annotated[list[_Turn], Field(min_length=1)]
    user: str | None = None
    safety_identifier: str | None = None


@post("/chat/completions", status_code=200, opt=_KEY)
async def complete(
    request: AnyRequest,
    engine: TheEngine,
    caller: TheCaller,
    workspace: Annotated[str | None, HeaderParameter(name="Graphmem-Workspace")] = None,
    peer: Annotated[str | None, HeaderParameter(name="Graphmem-Peer")] = None,
    session: Annotated[str | None, HeaderParameter(name="Graphmem-Session")] = None,
) -> Response[Any]:
    """Adds what is remembered about the `user`, asks the model at `proxy_url`, and records both."""
    settings, body = engine.settings, await request.json()
    upstream, given = Upstream(settings), validated(_Completion, "body", body)
    peer = peer or given.user or given.safety_identifier or settings.peer
    if not peer and await keyring.is_required(engine):
        raise InvalidInputError("Name the user in `user`, or all users would share one memory.")
    # By the front door, so that the key, the limits and the review apply as to any client.
    app: Any = request.app
    client = AsyncClient("http://localhost", bearer(request.headers), httpx.ASGITransport(app))
    memory = client.memory(workspace or caller.workspace or settings.workspace)
    exchange = Exchange(memory, as_id(peer or login_peer()), session and as_id(session), body)
    try:
        work = exchange.completed_by(upstream, settings.proxy_tokens)
        return await while_client_waits(request, work)
    except RefusalError as refusal:
        raise HTTPException(detail=str(refusal), status_code=refusal.status) from None


@get("/models", opt=_KEY)
async def list_models(engine: TheEngine) -> Response[Any]:
    """Those at `proxy_url`."""
    return await Upstream(engine.settings).forward("models")


def _for_openai(handler: _Handler) -> _Handler:
    """Its clients show an error's cause only if it is in their own form."""

    def handle(request: AnyRequest, error: Exception) -> Response[Any]:
        response = handler(request, error)
        response.content["error"] = {"message": str(response.content["detail"])}
        return response

    return handle


router = Router(
    "/v1",
    route_handlers=[complete, list_models],
    exception_handlers={kind: _for_openai(it) for kind, it in HANDLERS.items()},
    tags=["assistants"],
)
