"""The few lines that a coding assistant is given at the start, a prompt or an error."""

import asyncio
import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from graphmem.coding import handover
from graphmem.coding.skills import lessons, library, topics
from graphmem.coding.skills.descriptions import Skill
from graphmem.context.representation import NOTICE
from graphmem.db.graph import Row
from graphmem.domain import venues
from graphmem.domain.lens import Lens
from graphmem.domain.memory_block import wrapped
from graphmem.domain.types import Json
from graphmem.engine import Engine
from graphmem.recall.nearest import distance
from graphmem.store.beliefs import held
from graphmem.store.messages import code_links, handouts
from graphmem.store.messages.past_work import PastWork
from graphmem.text.credentials import redacted
from graphmem.text.sentences import one_line
from graphmem.text.tokens import count_tokens

_LONGEST_LINE = 400
# A person is waiting. Without the vector, shared words and named files still match.
_EMBEDDING_SECONDS = 0.5
_NEAR = 0.55
_PREFACE = "Remembered from earlier sessions. It may be out of date."
_WISHES, _FACTS, _SKILLS = "Working preferences:", "About this project:", "Procedures that worked:"
_LESSON, _HANDOVER = "This error was seen before:", "Where the last session left off:"


@dataclass(frozen=True)
class Briefing:
    """`ids` are those of the conclusions, skills, failed calls and sessions in it."""

    text: str
    ids: list[str]


@dataclass(frozen=True)
class _Line:
    id: str
    heading: str
    text: str


async def brief(
    engine: Engine,
    lens: Lens,
    tokens: int,
    query: str | None = None,
    exclude: Collection[str] = (),
    error: str | None = None,
) -> Briefing:
    """Under the `coding` profile. With a `query` or an `error`, only what bears on it."""
    lens = replace(lens, profile="coding")
    if query is None and error is None:
        parts = [_handover(engine, lens), _opening(engine, lens, exclude)]
    else:
        parts = [_lesson(engine, lens, redacted(f"{error or ''}\n{query or ''}"))]
        parts += [] if query is None else [_bearing_on(engine, lens, redacted(query), exclude)]
    lines = [it for part in await asyncio.gather(*parts) for it in part if it.id not in exclude]
    kept = await asyncio.to_thread(_fitting, lines, tokens)
    believed = [line.id for line in kept if line.heading in (_WISHES, _FACTS)]
    await handouts.record(engine.graph, lens.workspace, [], believed)
    return Briefing(_text(kept), [*dict.fromkeys(line.id for line in kept)])


def _work(engine: Engine, lens: Lens) -> PastWork | None:
    repo = venues.as_fields(lens.venue or ()).get("repo")
    return PastWork(engine.graph, lens, repo) if repo else None


async def _handover(engine: Engine, lens: Lens) -> list[_Line]:
    found = await handover.latest(work) if (work := _work(engine, lens)) else None
    return [_Line(found.id, _HANDOVER, line) for line in found.lines] if found else []


async def _lesson(engine: Engine, lens: Lens, text: str) -> list[_Line]:
    found = await lessons.for_error(work, text) if (work := _work(engine, lens)) else None
    if not found:
        return []
    return [_Line(found.failure.id, _LESSON, f"[{found.success.created_at:%Y-%m-%d}] {found.text}")]


async def _opening(engine: Engine, lens: Lens, exclude: Collection[str]) -> list[_Line]:
    """The three kinds take turns, so that none crowds out the others."""
    lines = [*map(_of_belief, await held.for_briefing(engine.graph, lens, exclude))]
    lines += map(_of_skill, await library.approved(engine.graph, lens))
    kinds = ([it for it in lines if it.heading == name] for name in (_FACTS, _WISHES, _SKILLS))
    return [line for turn in zip_longest(*kinds) for line in turn if line]


async def _bearing_on(
    engine: Engine, lens: Lens, query: str, exclude: Collection[str]
) -> list[_Line]:
    wanted: Json = {"code": await code_links.named_in(engine.graph, lens, query)}
    if embedder := engine.models and engine.models.embedder:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_EMBEDDING_SECONDS):
                vector = await embedder.embed_query(query)
            wanted |= {"model": embedder.name, "vector": vector}
    asked = topics.telling(query).keys()

    def bearing(row: Row) -> tuple[bool, int, bool]:
        is_near = row["cosine"] is not None and distance(row["cosine"], wanted["model"]) <= _NEAR
        return row["names_the_code"], len(asked & topics.telling(row["content"]).keys()), is_near

    scored = [
        (bearing(row), row)
        for row in await held.for_briefing(engine.graph, lens, exclude, **wanted)
    ]
    scored.sort(key=lambda pair: pair[0], reverse=True)
    skills = await library.matching(engine.graph, lens, query)
    return [*map(_of_skill, skills), *(_of_belief(row) for how, row in scored if any(how))]


def _of_belief(row: Row) -> _Line:
    heading = _FACTS if row["kind"] == "project_fact" else _WISHES
    return _Line(
        row["id"], heading, f"[{row['since']:%Y-%m-%d}] {one_line(row['content'], _LONGEST_LINE)}"
    )


def _of_skill(skill: Skill) -> _Line:
    text = f"{skill.name} (graphmem's /skills/{skill.name}.md): {skill.description}"
    return _Line(skill.id, _SKILLS, one_line(text, _LONGEST_LINE))


def _fitting(lines: Sequence[_Line], tokens: int) -> list[_Line]:
    """A long line that does not fit leaves its room to shorter ones."""
    kept: list[_Line] = []
    room = tokens
    for line in lines:
        if (
            count_tokens(line.text) <= room
            and (size := count_tokens(_text([*kept, line]))) <= tokens
        ):
            kept.append(line)
            room = tokens - size
    return kept


def _text(lines: Sequence[_Line]) -> str:
    shown = [_PREFACE]
    for heading in (_LESSON, _WISHES, _FACTS, _SKILLS, _HANDOVER):
        if its := [f"- {line.text}" for line in lines if line.heading == heading]:
            shown += [heading, *its, *[NOTICE] * (heading == _WISHES)]
    return wrapped(shown) if lines else ""
