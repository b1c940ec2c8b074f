"""Reading messages, and what came of them."""

from graphmem.errors import NotFoundError
from graphmem.records import Json, Message, Outcome, Page, Paging, Workspace
from graphmem.store.filters import METADATA, Field
from graphmem.store.graph import Graph, Row
from graphmem.store.listing import CREATED_AT, WORKSPACE_ID, Listing
from graphmem.store.metadata import decoded, properties

FIELDS = {
    "workspace_id": WORKSPACE_ID,
    "session_id": Field("n.session"),
    "peer_id": Field("n.peer"),
    "token_count": Field("n.token_count", "number"),
    "created_at": CREATED_AT,
    "metadata": METADATA,
}
_IN_SESSION = Listing("messages.matching", FIELDS, Message)


def as_message(item: Json) -> Message:
    return Message(**decoded(item))


def _only(rows: list[Row], session: str, message: str) -> Row:
    if not rows:
        raise NotFoundError(f"There is no message {message!r} in the session {session!r}.")
    return rows[0]


async def get(graph: Graph, workspace: Workspace, session: str, message: str) -> Message:
    rows = await graph.read(
        "messages.get_all", workspace=workspace.uid, session=session, ids=[message]
    )
    return as_message(_only(rows, session, message)["item"])


async def update(
    graph: Graph, workspace: Workspace, session: str, message: str, metadata: Json | None
) -> Message:
    rows = await graph.write(
        "messages.update",
        workspace=workspace.uid,
        session=session,
        id=message,
        properties=properties(metadata),
    )
    return as_message(_only(rows, session, message)["item"])


async def outcome(graph: Graph, workspace: Workspace, session: str, message: str) -> Outcome:
    rows = await graph.read(
        "messages.outcome", workspace=workspace.uid, session=session, id=message
    )
    return Outcome(**_only(rows, session, message))


async def page(
    graph: Graph, workspace: Workspace, session: str, filters: Json | None, paging: Paging
) -> Page[Message]:
    return await _IN_SESSION.page(
        graph, filters, paging, workspace=workspace.uid, workspace_id=workspace.id, session=session
    )
