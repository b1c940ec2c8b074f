"""The endpoint for agents that were set up for OpenBrain (OB1)."""

import json

from litestar import Request, Response, Router, asgi
from litestar.datastructures import MutableScopeHeaders
from litestar.exceptions import MethodNotAllowedException
from litestar.types import Receive, Scope, Send

from graphmem.domain.ids import Id
from graphmem.errors import AccessError, NotFoundError

from ..http.access import bearer
from ..http.errors import AnyRequest
from ..http.fields import Body
from ..http.reach import Reach, reads
from .mcp import defaults_of, imported

_UNAUTHORIZED = -32001
_MOST_BYTES_WITHOUT_A_KEY = 2**20


class _Address(Body):
    workspace: Id | None = None
    peer: Id | None = None


# Public only to the middleware, which would not find the key where OpenBrain's clients put it.
@asgi("/openbrain", opt=reads(Reach.PUBLIC), copy_scope=False)
async def serve_openbrain(scope: Scope, receive: Receive, send: Send) -> None:
    request: AnyRequest = Request(scope, receive)
    if not request.app.state.engine.settings.openbrain:
        raise NotFoundError("The OpenBrain endpoint is off. The setting `openbrain` turns it on.")
    if request.method != "POST":
        raise MethodNotAllowedException(headers={"Allow": "POST"})
    key = request.headers.get("x-brain-key") or request.query_params.get("key")
    key = key or bearer(request.headers) or None
    defaults = defaults_of(request, _Address)
    scope["query_string"] = b""  # Nothing further on can then log the key.
    # Some of these clients leave it out, and OpenBrain lets them.
    MutableScopeHeaders(scope)["accept"] = "application/json, text/event-stream"
    http, tools = await imported("http"), await imported("openbrain")
    try:
        await http.check_key(request.app, key)
    except AccessError as error:
        refusal = _refusal(await _id_of_call(receive), error)
        await refusal.to_asgi_response(None, request)(scope, receive, send)
    else:
        await http.answer(tools.create_server, request.app, key, defaults, scope, receive, send)


def _refusal(call: str | int | None, error: AccessError) -> Response[object]:
    """With HTTP 200, as OpenBrain answers. Some hosts drop a server that gives them a 401."""
    fault = {"code": _UNAUTHORIZED, "message": f"Unauthorized: {error}"}
    body = json.dumps({"jsonrpc": "2.0", "id": call, "error": fault}).encode()
    return Response(body, media_type="application/json")


async def _id_of_call(receive: Receive) -> str | int | None:
    body, has_more = b"", True
    while has_more and len(body) < _MOST_BYTES_WITHOUT_A_KEY:
        part = await receive()
        if part["type"] != "http.request":
            return None
        body, has_more = body + part.get("body", b""), part.get("more_body", False)
    try:
        call = json.loads(body)["id"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return call if isinstance(call, str | int) else None


router = Router("/", route_handlers=[serve_openbrain])
