"""Reading and writing summaries."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from graphmem.db.graph import Graph, Row, Transaction
from graphmem.domain.ids import new_id
from graphmem.domain.lens import Lens
from graphmem.domain.messages import Span
from graphmem.domain.summaries import Summary, SummaryKind, SummaryLine
from graphmem.domain.types import Json
from graphmem.queue import jobs
from graphmem.store.messages.messages import LAST_POSSIBLE_SEQ
from graphmem.store.messages.visibility import screen
from graphmem.text.sentences import one_line
from graphmem.truth.subgraph import Node

LONGEST_LINE = 300


@dataclass(frozen=True)
class SummaryDraft:
    """Covers the messages `first` to `last`, and through `builds_on` all before them."""

    kind: SummaryKind
    first: int
    last: int
    lines: list[SummaryLine]
    covered_tokens: int
    builds_on: str | None


async def latest(graph: Graph, lens: Lens, session: str, kind: SummaryKind) -> Summary | None:
    return (await latest_of_each(graph, lens, session, [kind])).get(kind)


async def latest_of_each(
    graph: Graph, lens: Lens, session: str, kinds: list[SummaryKind]
) -> dict[SummaryKind, Summary]:
    """With the lines that the reader witnessed. One that has no such lines is left out."""
    found = [it for it, _ in await _newest(graph, lens, session, kinds, LAST_POSSIBLE_SEQ)]
    said = (line.sources[0].message for summary in found for line in summary.lines)
    allowed = await screen(graph, lens, said)

    def holds(line: SummaryLine) -> bool:
        return allowed.holds(line.sources[0].message, line.sources[0].start)

    screened = (replace(summary, lines=[*filter(holds, summary.lines)]) for summary in found)
    return {summary.kind: summary for summary in screened if summary.lines}


async def latest_up_to(
    graph: Graph, lens: Lens, session: str, kind: SummaryKind, last: int
) -> tuple[Summary | None, int]:
    """With the number of tokens in all the messages that it stands for."""
    found = await _newest(graph, lens, session, [kind], last)
    return found[0] if found else (None, 0)


async def _newest(
    graph: Graph, lens: Lens, session: str, kinds: list[SummaryKind], last: int
) -> list[tuple[Summary, int]]:
    rows = await graph.read(
        "summaries.latest", session=session, kinds=kinds, last=last, **asdict(lens)
    )
    return [
        (Summary(lines=[*map(_as_line, row["lines"])], **row["item"]), row["covered_tokens"])
        for row in rows
    ]


def _as_line(line: Row) -> SummaryLine:
    return SummaryLine(line["text"], tuple(Span(**span) for span in line["sources"]))


async def add(tx: Transaction, workspace: str, session: str, draft: SummaryDraft) -> None:
    fields = {
        "id": new_id(),
        "kind": draft.kind,
        "lines": [line.text for line in draft.lines],
        "covered_tokens": draft.covered_tokens,
    }
    await tx.run(
        "summaries.add",
        workspace=workspace,
        session=session,
        fields=fields,
        first=draft.first,
        last=draft.last,
        builds_on=draft.builds_on,
        sources=[
            asdict(span) | {"line": number}
            for number, line in enumerate(draft.lines)
            for span in line.sources
        ],
    )
    await jobs.add(tx, [jobs.new("embed", workspace, session, summaries=[fields["id"]])])


async def drop_lines(
    tx: Transaction, workspace: str, messages: Iterable[str] = (), nodes: Iterable[Node] = ()
) -> None:
    """Those that rest on the `messages`, and those that are these observations' words."""
    doomed = _doomed(messages, nodes)
    rows = (
        await tx.run("summaries.drop_lines", workspace=workspace, doomed=doomed) if doomed else []
    )
    if rows:
        await jobs.add(tx, [jobs.new("embed", workspace, summaries=[row["id"] for row in rows])])


async def count_lines(
    tx: Transaction, workspace: str, messages: Iterable[str], nodes: Iterable[Node]
) -> int:
    doomed = _doomed(messages, nodes)
    [row] = await tx.run("summaries.count_lines", workspace=workspace, doomed=doomed)
    return int(row["lines"])


def _doomed(messages: Iterable[str], nodes: Iterable[Node]) -> list[Json]:
    return [{"message": message} for message in messages] + [
        {
            "message": assertion.message,
            "text": one_line(assertion.wording or node.content, LONGEST_LINE),
        }
        for node in nodes
        for assertion in node.assertions
    ]


async def material(graph: Graph, workspace: str, session: str, first: int, last: int) -> list[Row]:
    """The messages `first` to `last`, newest first, with what each gave."""
    stretch = {"session": session, "first": first, "last": last, "limit": 1000}
    return await graph.read("summaries.material", workspace=workspace, **stretch)
