"""/peers: a file for each peer, with its card and what is believed about it."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from graphmem.context import cards
from graphmem.context.representation import NOTICE
from graphmem.language import markdown
from graphmem.policy.rules import WISHES
from graphmem.store.beliefs import Pair
from graphmem.tree.pages import (
    MOST_ITEMS,
    MOST_NAMES,
    Line,
    View,
    latest_only,
    of_belief,
    plain,
    section,
    title,
)


async def names(view: View, under: str) -> list[str]:
    return await _found(view, None)


async def pages(view: View, names: Sequence[str]) -> dict[str, list[Line]]:
    return {name: await _page(view, name) for name in await _found(view, list(names))}


async def _found(view: View, only: list[str] | None) -> list[str]:
    rows = await view.graph.read("tree.peers", names=only, limit=MOST_NAMES, **asdict(view.lens))
    return [row["name"] for row in rows]


async def _page(view: View, peer: str) -> list[Line]:
    pair = Pair(replace(view.lens, personal=True), peer)
    beliefs = await pair.first(view.graph, "newest", MOST_ITEMS)
    card = await cards.read(view.graph, pair.lens, peer)
    # A card that no user set only repeats the beliefs.
    stated = card.lines if card and card.sources is None else []
    return [
        *title(peer, *[NOTICE] * any(belief.kind in WISHES for belief in beliefs)),
        *section("Card", plain(f"- {markdown.inline(line)}" for line in stated)),
        *section("Beliefs", [*map(of_belief, beliefs)]),
        *latest_only(len(beliefs), "beliefs"),
    ]
