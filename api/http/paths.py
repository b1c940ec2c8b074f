"""The ids in a path: checked, and routed correctly even when one is the word `list`."""

import re

from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Receive, Scope, Send

from graphmem.domain.ids import ID_PATTERN, MAX_ID_LENGTH

from .errors import SchemaError, Violation

WORKSPACES = "/v3/workspaces"
WORKSPACE = f"{WORKSPACES}/{{workspace_id:str}}"
PEER = f"{WORKSPACE}/peers/{{peer_id:str}}"
SESSION = f"{WORKSPACE}/sessions/{{session_id:str}}"
SCOPE = f"{WORKSPACE}/scopes/{{scope_id:str}}"

_DISGUISED_LIST = "<list>"
_COLLECTIONS = ("workspaces", "peers", "sessions", "scopes", "imports")


def disguised(path: str, method: str) -> str:
    """Litestar's router never backtracks, so `/peers/list` would hide a peer of that name."""
    if not path.startswith(WORKSPACES):
        return path
    parts = path.strip("/").split("/")
    for index in range(2, len(parts), 2):
        asks_for_a_list = method == "POST" and index == len(parts) - 1
        if parts[index] == "list" and parts[index - 1] in _COLLECTIONS and not asks_for_a_list:
            parts[index] = _DISGUISED_LIST
    return "/" + "/".join(parts)


class CheckedIds(ASGIMiddleware):
    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        scope["path_params"] = {
            name: _checked(name, value) if name.endswith("_id") else value
            for name, value in scope["path_params"].items()
        }
        await next_app(scope, receive, send)


def _checked(name: str, value: str) -> str:
    if value == _DISGUISED_LIST:
        return "list"
    if len(value) > MAX_ID_LENGTH or not re.fullmatch(ID_PATTERN, value):
        problem = f"An id is 1 to {MAX_ID_LENGTH} letters, digits, hyphens or underscores"
        raise SchemaError(Violation("string_pattern_mismatch", ("path", name), problem, value))
    return value
