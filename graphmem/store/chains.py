"""The chain of a conclusion: what it rests on and what rests on it, as its observer knows them."""

from dataclasses import dataclass, field
from typing import Literal

from graphmem.records import Conclusion, Workspace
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
    graph: Graph, workspace: Workspace, conclusion: str, direction: Direction, depth: int
) -> Chain:
    root = await conclusions.get(graph, workspace, conclusion)
    found = Chain({root.id: root})
    if direction != "consequences":
        expanded = await _walk(graph, workspace, found, "conclusions.premises", root.id, depth)
        found.sources = await conclusions.sources(graph, workspace.lens(private="all"), expanded)
    if direction != "sources":
        await _walk(graph, workspace, found, "conclusions.consequences", root.id, depth)
    return found


async def _walk(
    graph: Graph, workspace: Workspace, found: Chain, step: str, root: str, depth: int
) -> list[str]:
    """Add what lies within `depth` steps, and return the ids that were stepped from."""
    expanded: list[str] = []
    frontier = [root]
    while frontier and depth:
        rows = await graph.read(step, workspace=workspace.uid, ids=frontier)
        expanded, frontier, depth = expanded + frontier, [], depth - 1
        for row in rows:
            start, reached = row["start"], Conclusion(**row["item"])
            downward = step == "conclusions.premises"
            found.links.append((start, reached.id) if downward else (reached.id, start))
            if reached.id not in found.conclusions:
                found.conclusions[reached.id] = reached
                frontier.append(reached.id)
    return expanded
