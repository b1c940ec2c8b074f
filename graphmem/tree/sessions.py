"""/sessions: a file for each session, with its summary, messages and tool calls."""

from collections.abc import Sequence
from dataclasses import asdict
from heapq import merge

from graphmem.language import markdown
from graphmem.recall.screening import screen
from graphmem.records import Message, Paging
from graphmem.store import events, messages, summaries
from graphmem.tree.pages import (
    MOST_ITEMS,
    MOST_NAMES,
    Line,
    View,
    latest_only,
    of_event,
    of_message,
    plain,
    section,
    title,
)

_LATEST = Paging(size=MOST_ITEMS, reverse=True)


async def names(view: View, under: str) -> list[str]:
    return await _found(view, None)


async def pages(view: View, names: Sequence[str]) -> dict[str, list[Line]]:
    return {name: await _page(view, name) for name in await _found(view, list(names))}


async def _found(view: View, only: list[str] | None) -> list[str]:
    rows = await view.graph.read("tree.sessions", names=only, limit=MOST_NAMES, **asdict(view.lens))
    return [row["name"] for row in rows]


async def _page(view: View, session: str) -> list[Line]:
    graph, lens = view.graph, view.lens
    said = (await messages.page(graph, view.workspace, lens, session, None, _LATEST)).items[::-1]
    calls = (await events.page(graph, lens, session, None, _LATEST)).items[::-1]
    summary = await summaries.latest(graph, lens, session, "short")
    gist = [f"- {markdown.inline(line.text)}" for line in summary.lines] if summary else []
    timed = merge(
        ((it.created_at, of_message(it)) for it in await _quotable(view, said)),
        ((it.created_at, of_event(it)) for it in calls),
        key=lambda pair: pair[0],
    )
    return [
        *title(session),
        *section("Summary", plain(gist)),
        *section("Transcript", [line for _, line in timed]),
        *latest_only(len(said), "messages"),
        *latest_only(len(calls), "tool calls"),
    ]


async def _quotable(view: View, said: list[Message]) -> list[Message]:
    """A venue or a profile withholds beliefs, which their messages must not give away."""
    if not (view.lens.venue or view.lens.profile):
        return said
    allowed = await screen(view.graph, view.lens, (it.id for it in said))
    return [it for it in said if allowed.holds_whole(it.id)]
