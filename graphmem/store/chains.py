"""The chain of a conclusion: what it rests on and what rests on it, as its observer knows them."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from graphmem.records import Conclusion, Lens, Workspace
from graphmem.store import conclusions
from graphmem.store.conclusions import Source
from graphmem.store.graph import Graph

Direction = Literal["sources", "consequences", "both"]


@dataclass
class Chain:
    """`links` are (conclusion, premise) pairs of ids; `sources` tie conclusions to messages."""

    conclusions: dict[str, Conclusion]
    links: list[tuple[str, str]] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)


async def chain(
    graph: Graph,
    workspace: Workspace,
    conclusion: str,
    direction: Direction,
    depth: int,
    lens: Lens | None = None,
) -> Chain:
    lens = lens or conclusions.whole(workspace)
    root = await conclusions.get(graph, workspace, conclusion, lens)
    found = Chain({root.id: root})
    if direction != "consequences":
        expanded = await _walk(graph, lens, found, "conclusions.premises", root.id, depth)
        found.sources = await conclusions.sources(graph, lens, expanded)
    if direction != "sources":
        await _walk(graph, lens, found, "conclusions.consequences", root.id, depth)
    return found


async def _walk(
    graph: Graph, lens: Lens, found: Chain, step: str, root: str, depth: int
) -> list[str]:
    """Add what lies within `depth` steps, and return the ids that were stepped from."""
    expanded: list[str] = []
    frontier = [root]
    while frontier and depth:
        rows = await graph.read(step, ids=frontier, **asdict(lens))
        expanded, frontier, depth = expanded + frontier, [], depth - 1
        for row in rows:
            start, reached = row["start"], Conclusion(**row["item"])
            downward = step == "conclusions.premises"
            found.links.append((start, reached.id) if downward else (reached.id, start))
            if reached.id not in found.conclusions:
                found.conclusions[reached.id] = reached
                frontier.append(reached.id)
    return expanded
