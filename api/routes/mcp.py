"""The MCP endpoint."""

import asyncio
from importlib import import_module
from types import ModuleType

from litestar import Request, Router, asgi
from litestar.types import Receive, Scope, Send

from graphmem.domain.ids import Id
from graphmem.domain.types import Profile
from graphmem.identity import login_peer

from ..http.access import bearer
from ..http.errors import AnyRequest, validated
from ..http.fields import Body
from ..http.reach import Reach, reads
from ..mcp.caller import Defaults, Repo


class _Address(Body):
    workspace: Id | None = None
    peer: Id | None = None
    repo: Repo | None = None
    profile: Profile = "coding"


# Any key gets in. Each tool then calls the routes that do its work, and those check the key.
@asgi("/mcp", opt=reads(Reach.NAMED_IN_BODY), copy_scope=False)
async def serve_mcp(scope: Scope, receive: Receive, send: Send) -> None:
    request: AnyRequest = Request(scope)
    key, defaults = bearer(request.headers) or None, defaults_of(request, _Address)
    http, tools = await imported("http"), await imported("server")
    await http.answer(tools.create_server, request.app, key, defaults, scope, receive, send)


def defaults_of(request: AnyRequest, address: type[Body]) -> Defaults:
    given = validated(address, "query", dict(request.query_params))
    settings = request.app.state.engine.settings
    return Defaults(settings.workspace, settings.peer or login_peer(), **given.model_dump())


async def imported(module: str) -> ModuleType:
    """The SDK takes a second to import, which would delay every start."""
    return await asyncio.to_thread(import_module, f"..mcp.{module}", __package__)


router = Router("/", route_handlers=[serve_mcp])
