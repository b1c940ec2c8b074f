"""Conclusions: what each observer believes."""

from dataclasses import asdict, dataclass

from graphmem.errors import NotFoundError
from graphmem.records import Conclusion, Json, Lens, Message, Page, Paging, Workspace
from graphmem.store.filters import Field
from graphmem.store.graph import Graph
from graphmem.store.listing import WORKSPACE_ID, Listing
from graphmem.store.messages import as_message
from graphmem.store.queries import query

FIELDS = {
    "id": Field("b.id"),
    "content": Field("o.content"),
    "level": Field("o.level", "level"),
    "times_derived": Field("b.times_derived", "number"),
    "created_at": Field("b.since", "time"),
    "workspace_id": WORKSPACE_ID,
    "source_ids": Field(query("records.source_ids"), "ids"),
    **dict.fromkeys(["session_id", "session_name"], Field("b.session")),
    **dict.fromkeys(["observer_id", "observer"], Field("observer.id")),
    **dict.fromkeys(["observed_id", "observed"], Field("o.about")),
}
_ALL = Listing("conclusions.matching", FIELDS, Conclusion, newest_first=True)


@dataclass(frozen=True)
class Source:
    """The words of a message that a conclusion rests on."""

    conclusion: str
    message: Message
    start: int
    end: int
    context: bool

    @property
    def quote(self) -> str:
        return self.message.content[self.start : self.end]


async def get(graph: Graph, workspace: Workspace, conclusion: str) -> Conclusion:
    lens = asdict(workspace.lens(private="all"))
    if rows := await graph.read("conclusions.get_all", ids=[conclusion], **lens):
        return Conclusion(**rows[0]["item"])
    raise _missing(workspace, conclusion)


async def delete(graph: Graph, workspace: Workspace, conclusion: str) -> None:
    if not await graph.write("conclusions.delete", workspace=workspace.uid, id=conclusion):
        raise _missing(workspace, conclusion)


def _missing(workspace: Workspace, conclusion: str) -> NotFoundError:
    return NotFoundError(
        f"There is no conclusion {conclusion!r} in the workspace {workspace.id!r}."
    )


async def page(
    graph: Graph, workspace: Workspace, filters: Json | None, paging: Paging
) -> Page[Conclusion]:
    lens = asdict(workspace.lens(private="all"))
    return await _ALL.page(graph, filters, paging, workspace_id=workspace.id, **lens)


async def sources(graph: Graph, lens: Lens, ids: list[str]) -> list[Source]:
    """Only those that each conclusion's own observer witnessed."""
    rows = await graph.read("conclusions.source_messages", ids=ids, **asdict(lens))
    return [Source(message=as_message(row.pop("message")), **row) for row in rows]


async def linked(graph: Graph, lens: Lens, conclusion: str) -> list[Conclusion]:
    """Its observer's beliefs that it rests on, or that rest on it, as far as `lens` reaches."""
    ids = [
        row["item"]["id"]
        for step in ("conclusions.premises", "conclusions.consequences")
        for row in await graph.read(step, workspace=lens.workspace, ids=[conclusion])
    ]
    rows = await graph.read("conclusions.get_all", ids=ids, **asdict(lens)) if ids else []
    return [Conclusion(**row["item"]) for row in rows if row["item"]["until"] is None]
