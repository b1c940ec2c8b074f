"""The MCP endpoint."""

import asyncio
from importlib import import_module

from litestar import Request, Router, asgi
from litestar.types import Receive, Scope, Send

from graphmem.identity import login_peer
from graphmem.records import Profile

from ..access import bearer
from ..errors import AnyRequest, validated
from ..fields import Body, Id
from ..mcp.scene import Defaults, Repo
from ..reach import Reach, reads


class _Address(Body):
    workspace: Id | None = None
    peer: Id | None = None
    repo: Repo | None = None
    profile: Profile | None = None


# Any key gets in. Each tool then calls the routes that do its work, and those check the key.
@asgi("/mcp", opt=reads(Reach.NAMED_IN_BODY), copy_scope=False)
async def serve_mcp(scope: Scope, receive: Receive, send: Send) -> None:
    request: AnyRequest = Request(scope)
    given = validated(_Address, "query", dict(request.query_params))
    settings = request.app.state.engine.settings
    defaults = Defaults(settings.workspace, settings.peer or login_peer(), **given.model_dump())
    # The SDK takes a second to import, which would delay every start.
    http = await asyncio.to_thread(import_module, "..mcp.http", __package__)
    await http.answer(request.app, bearer(request.headers) or None, defaults, scope, receive, send)


router = Router("/", route_handlers=[serve_mcp])
