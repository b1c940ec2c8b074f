"""Reading skills through a lens, and deciding on them."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import get_args

from graphmem.capture.events import Event
from graphmem.errors import ConflictError, NotFoundError
from graphmem.hygiene.credentials import without_credentials
from graphmem.records import Json, Lens, Workspace
from graphmem.skills import steps, topics, wording
from graphmem.skills.steps import Step
from graphmem.skills.wording import Skill, Source, State
from graphmem.store import audit, ledger
from graphmem.store.graph import Graph, Row, Transaction

_ACTIONS: dict[State, audit.Action] = {
    "approved": "approved",
    "rejected": "rejected",
    "draft": "unapproved",
}
UNREJECTED: tuple[State, ...] = ("draft", "approved")
# A word of its name is enough. Of its other words, a query must have this many.
_WORDS_TO_MATCH = 2


async def listed(
    graph: Graph, lens: Lens, states: Sequence[State] = get_args(State), only: str | None = None
) -> list[Skill]:
    rows = await graph.read("skills.all", states=list(states), id=only, **asdict(lens))
    return [skill for row in rows if (skill := _worded(row))]


async def get(graph: Graph, lens: Lens, skill: str) -> Skill:
    for found in await listed(graph, lens, only=skill):
        return found
    raise _missing(skill)


async def exported(graph: Graph, lens: Lens, skill: str) -> str:
    found = await get(graph, lens, skill)
    if found.state != "approved":
        raise ConflictError(f"The skill {found.name!r} is not approved. Read it, then approve it.")
    return found.content


async def approved(graph: Graph, lens: Lens) -> list[Skill]:
    """Those that an agent is told of."""
    # Most workspaces have none, and this takes no planning.
    has_any = await graph.read("skills.any_approved", workspace=lens.workspace)
    found = await listed(graph, lens, ["approved"]) if has_any else []
    since = (
        it for it in found if it.approved_at and it.approved_at <= (lens.as_of or it.approved_at)
    )
    return [] if lens.profile == "orchestrator" else list(since)


async def matching(graph: Graph, lens: Lens, query: str) -> list[Skill]:
    """The approved ones that share words with it, best first."""
    asked = topics.telling(query).keys()

    def fit(skill: Skill) -> int:
        said = [skill.description, *(it.prompt or "" for it in skill.sources)]
        named = len(asked & topics.telling(skill.name).keys())
        return named * _WORDS_TO_MATCH + len(asked & topics.telling(" ".join(said)).keys())

    found = await approved(graph, lens) if asked else []
    return sorted((it for it in found if fit(it) >= _WORDS_TO_MATCH), key=fit, reverse=True)


async def decide(
    graph: Graph, workspace: Workspace, skill: str, state: State, fields: Json | None = None
) -> Skill:
    """An approved skill keeps the sources that it has now, so no later session changes it."""
    await get(graph, workspace.lens(), skill)

    async def work(tx: Transaction) -> None:
        await ledger.lock(tx, workspace.uid)
        given = {"id": skill, "state": state, "fields": without_credentials(fields or {})}
        if not await tx.run("skills.decide", workspace=workspace.uid, **given):
            raise _missing(skill)
        await audit.record(tx, workspace.uid, _ACTIONS[state], "skill", skill)

    await graph.writing(work)
    return await get(graph, workspace.lens(), skill)


def _missing(skill: str) -> NotFoundError:
    return NotFoundError(f"There is no skill {skill!r}.")


def _worded(row: Row) -> Skill | None:
    """From the runs that are in sight from end to end."""
    stored, runs = row["skill"], []
    for session, group in groupby(row["sources"], lambda it: it["event"]["session"]):
        found = list(group)
        events = [Event(**it["event"]) for it in found]
        done = [
            _step(event, stored["steps"][it["step"]])
            for it, event in zip(found, events, strict=True)
        ]
        if len(done) == len(stored["steps"]):
            ids = list(dict.fromkeys(event.id for event in events))
            runs.append((Source(session, ids, found[0]["prompt"], events[0].created_at), done))
    if not runs:
        return None
    runs.sort(key=lambda run: run[0].created_at, reverse=True)
    prompts = [source.prompt for source, _ in runs if source.prompt]
    name, description = wording.name_and_description(prompts, runs[0][1])
    return Skill(
        **{key: stored[key] for key in ("id", "state", "created_at", "approved_at")},
        repo=stored["project"],
        name=stored["name"] or name,
        description=stored["description"] or description,
        steps=[*map(wording.instruction, zip(*(done for _, done in runs), strict=True))],
        sources=[source for source, _ in runs],
    )


def _step(event: Event, key: str) -> Step:
    """Should a later version read the call another way, it is shown whole."""
    whole = event.command or " ".join(event.files) or event.name
    fitting = [step for step in steps.of(event) if step.key == key]
    return fitting[-1] if fitting else Step("run" if event.command else "use", whole, (whole,))
