"""Keys."""

from datetime import datetime
from typing import Annotated, Self

from litestar import Router, delete, get, post
from litestar.exceptions import MethodNotAllowedException
from litestar.params import FromPath, FromQuery
from pydantic import BaseModel, Field

from graphmem.access import keyring
from graphmem.domain.grants import Grant, Key, KeyKind
from graphmem.domain.ids import Id
from graphmem.domain.types import Json
from graphmem.store.tenancy import keys

from ..http.dependencies import TheCaller, TheEngine, TheGraph, ThePaging
from ..http.errors import validated
from ..http.fields import WITHOUT_NUL, Body, PageOut, Time, omitted_when_none, paged
from ..http.reach import Reach, reads, writes


class KeyIn(Body):
    kind: KeyKind | None = None
    organization: Id
    workspace_id: Id | None = None
    peer_id: Id | None = None
    session_id: Id | None = None
    read_only: bool = False
    untrusted: bool = False
    expires_at: Time | None = None
    name: Annotated[str, Field(max_length=200), WITHOUT_NUL] | None = None

    def grant(self) -> Grant:
        """With no `kind`, as in Honcho: the narrowest id decides, and a session outranks a peer."""
        return Grant(
            kind=self.kind
            or ("session" if self.session_id else "peer" if self.peer_id else "workspace"),
            organization=self.organization,
            workspace=self.workspace_id,
            peer=self.peer_id if self.kind or not self.session_id else None,
            session=self.session_id,
            read_only=self.read_only,
            expires_at=self.expires_at,
            untrusted=self.untrusted,
        )


class KeyOut(BaseModel):
    """`key` is the token. It is shown once, when the key is made."""

    key: str | None = omitted_when_none()
    id: str
    name: str | None
    kind: KeyKind
    organization: str
    workspace_id: str | None
    peer_id: str | None
    session_id: str | None
    read_only: bool
    untrusted: bool
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    @classmethod
    def of(cls, key: Key, token: str | None = None) -> Self:
        ids: Json = {"workspace_id": key.workspace, "peer_id": key.peer, "session_id": key.session}
        return cls(key=token, **ids, **vars(key))


class CallerOut(BaseModel):
    kind: KeyKind
    organization: str
    workspace_id: str | None
    peer_id: str | None
    session_id: str | None
    read_only: bool
    untrusted: bool


@get("/whoami", opt=reads(Reach.NAMED_IN_BODY))
async def describe_caller(caller: TheCaller) -> CallerOut:
    """What the request's key grants. With no keys set up, a caller is an admin."""
    ids: Json = {f"{name}_id": getattr(caller, name) for name in ("workspace", "peer", "session")}
    return CallerOut(**ids, **vars(caller))


@post("/keys", status_code=200, opt=writes(Reach.ORGANIZATION))
async def create_key(
    engine: TheEngine,
    caller: TheCaller,
    kind: FromQuery[KeyKind | None] = None,
    organization: FromQuery[str | None] = None,
    workspace_id: FromQuery[str | None] = None,
    peer_id: FromQuery[str | None] = None,
    session_id: FromQuery[str | None] = None,
    read_only: FromQuery[bool] = False,
    expires_at: FromQuery[str | None] = None,
    name: FromQuery[str | None] = None,
    untrusted: FromQuery[bool] = False,
) -> KeyOut:
    """The first key closes the server to callers without one, so it must state its `kind`."""
    if kind is None and not await keyring.is_required(engine):
        raise MethodNotAllowedException("This server uses no keys. `graphmem keys create` starts.")
    ids = {"workspace_id": workspace_id, "peer_id": peer_id, "session_id": session_id}
    terms = {"kind": kind, "read_only": read_only, "expires_at": expires_at, "name": name}
    terms["untrusted"] = untrusted
    owner = {"organization": caller.organization if organization is None else organization}
    wanted = validated(KeyIn, "query", ids | terms | owner)
    grant = caller.delegated(wanted.grant())
    token, key = await keyring.mint(engine.graph, grant, wanted.name, caller.key_id)
    return KeyOut.of(key, token)


@get("/keys", opt=reads(Reach.ORGANIZATION))
async def list_keys(graph: TheGraph, caller: TheCaller, paging: ThePaging) -> PageOut[KeyOut]:
    """Revoked and expired ones too."""
    return paged(await keys.page(graph, caller.managed_organization, paging), KeyOut.of)


@delete("/keys/{key_id:str}", opt=writes(Reach.ORGANIZATION))
async def revoke_key(
    graph: TheGraph, caller: TheCaller, key_id: FromPath[str], alone: FromQuery[bool] = False
) -> None:
    """From the next request on. The keys that it made go with it, unless it goes `alone`."""
    await keys.revoke(graph, caller, key_id, alone)


router = Router(
    "/v3", route_handlers=[describe_caller, create_key, list_keys, revoke_key], tags=["keys"]
)
