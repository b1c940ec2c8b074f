"""/repos: a folder for each repository, with its rules and a page for each of its files."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from graphmem.code import knowledge, naming
from graphmem.code.knowledge import Known
from graphmem.language import markdown
from graphmem.policy import venues
from graphmem.records import Paging
from graphmem.skills import library
from graphmem.store import canon
from graphmem.tree.pages import (
    MOST_ITEMS,
    MOST_NAMES,
    Line,
    View,
    latest_only,
    listed,
    of_belief,
    of_event,
    of_message,
    plain,
    section,
    title,
)

_INDEX, _FILES = "index", "files/"
_MOST_FILES = 100_000


async def names(view: View, under: str) -> list[str]:
    """A repository's files are listed only once it is entered."""
    repos, entered = await _by_folder(view), under.partition("/")[0]
    if entered not in repos:
        return [f"{folder}/" for folder in repos]
    wanted = {"prefix": naming.prefix(repos[entered]), "limit": _MOST_FILES}
    rows = await view.graph.read("tree.files", **wanted, **asdict(view.lens))
    return [f"{entered}/{_INDEX}", *(f"{entered}/{_FILES}{row['path']}" for row in rows)]


async def pages(view: View, names: Sequence[str]) -> dict[str, list[Line]]:
    made = {}
    for folder, repo in (await _by_folder(view)).items():
        if f"{folder}/{_INDEX}" in names:
            made[f"{folder}/{_INDEX}"] = await _index(view, repo)
        inside = f"{folder}/{_FILES}"
        if paths := [name.removeprefix(inside) for name in names if name.startswith(inside)]:
            found = await knowledge.about_files(view.graph, view.lens, repo, paths)
            made |= {inside + known.path: _page(known) for known in found}
    return made


async def _by_folder(view: View) -> dict[str, str]:
    rows = await view.graph.read("tree.repos", limit=MOST_NAMES, **asdict(view.lens))
    return {row["repo"].replace("/", ":"): row["repo"] for row in rows}


async def _index(view: View, repo: str) -> list[Line]:
    here = view.lens.venue or venues.of({"repo": repo})
    lens = replace(view.lens, project=repo, venue=here)
    latest = Paging(size=MOST_ITEMS, reverse=True)
    rules = (await canon.page(view.graph, view.workspace, lens, None, latest)).items
    skills = await library.approved(view.graph, lens)
    return [
        *title(repo),
        *section("Decisions and rules", [*map(of_belief, rules)]),
        *latest_only(len(rules), "decisions and rules"),
        *listed("Skills", (skill.name for skill in skills)),
    ]


def _page(known: Known) -> list[Line]:
    symbols = (
        f"- {it.kind} {markdown.code(it.name)}, lines {it.line} to {it.end_line}"
        for it in known.symbols
    )
    return [
        *title(known.path, *["It is not in the index."] * (not known.indexed)),
        *section("Beliefs", [*map(of_belief, known.conclusions)]),
        *section("Messages", [*map(of_message, known.messages)]),
        *section("Tool calls", [*map(of_event, known.events)]),
        *section("Symbols", plain(symbols)),
        *listed("Imports", [*known.imports, *known.modules]),
        *listed("Imported by", known.imported_by),
    ]
