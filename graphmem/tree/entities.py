"""/entities: a file for each person, place, thing and topic that a belief in sight mentions."""

from collections.abc import Sequence
from dataclasses import asdict

from graphmem.code.knowledge import beliefs_in
from graphmem.store.graph import Row
from graphmem.tree.pages import (
    MOST_ITEMS,
    MOST_NAMES,
    Line,
    View,
    latest_only,
    of_belief,
    section,
    title,
)


async def names(view: View, under: str) -> list[str]:
    found = await _found(view, None)
    wanted = asdict(view.lens) | {"ids": _mentioning(found), "about": None}
    seen = {row["id"] for row in await view.graph.read("tree.visible", **wanted)}
    return [row["name"] for row in found if not seen.isdisjoint(row["observations"])]


async def pages(view: View, names: Sequence[str]) -> dict[str, list[Line]]:
    """Two entities of one name stay two, as sections of one file."""
    found = await _found(view, list(names))
    believed = await beliefs_in(view.graph, view.lens, _mentioning(found))
    made: dict[str, list[Line]] = {}
    for row in found:
        if lines := [of_belief(believed[key]) for key in row["observations"] if key in believed]:
            page = made.setdefault(row["name"], title(row["name"]))
            page += section(f"As a {row['kind']}", lines) + latest_only(len(lines), "beliefs")
    return made


async def _found(view: View, only: list[str] | None) -> list[Row]:
    wanted = {"names": only, "each": MOST_ITEMS, "limit": MOST_NAMES}
    return await view.graph.read("tree.entities", workspace=view.lens.workspace, **wanted)


def _mentioning(found: list[Row]) -> list[str]:
    return sorted({key for row in found for key in row["observations"]})
