"""Trying each kind of task on each generating model, with a case that any usable one gets right."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator

from graphmem.errors import ModelError
from graphmem.inference.hardware import detect
from graphmem.inference.interfaces import Generator, Urgency
from graphmem.inference.lane import Lane
from graphmem.inference.loader import local_loader
from graphmem.inference.routers import generator_or_error
from graphmem.inference.tasks import answer, check, infer, plan, read, relate
from graphmem.inference.tasks.base import Call
from graphmem.inference.tasks.calls import caller
from graphmem.settings import Settings
from graphmem.settings.routes import ROLES

from .checks import Diagnosis

_TOKENS = 300
_PAGE = "3 May 2021\n[1] Ana: I live in Oslo.\nAna asks: Where do I live?"


async def _read(call: Call, _: Generator) -> bool:
    notes = await read.read(call, "Message from Ana:\n[1] I live in Oslo.", 1)
    return any("Oslo" in it.text for it in notes.found)


async def _check(call: Call, _: Generator) -> bool:
    return not await check.follows(call, 'Ana said: "I live in Oslo."', "Ana owns a horse.")


async def _relate(_: Call, model: Generator) -> bool:
    old, new = "Ana lives in Oslo.", "Ana has moved to Rome."
    return bool(await relate.conflict_kind(model, old, new, Urgency.CHAT))


async def _infer(call: Call, _: Generator) -> bool:
    notes = ["Ana's brother is Tom.", "Tom has coeliac disease."]
    return bool([it async for it in infer.consequences(call, notes, 1)])


async def _plan(call: Call, _: Generator) -> bool:
    return (await plan.plan(call, "How much did I spend in all?")).kind == plan.QuestionKind.NUMBER


async def _answer(call: Call, _: Generator) -> bool:
    return "Oslo" in (await answer.answer(call, _PAGE, 1, False, 200)).text


_CASES: list[Callable[[Call, Generator], Awaitable[bool]]] = [
    _read,
    _check,
    _relate,
    _infer,
    _plan,
    _answer,
]


def try_tasks(settings: Settings) -> Iterator[Diagnosis]:
    routes = (it for role in ROLES for it in settings.route_for(role))
    targets = {it.model_copy(update={"timeout": None, "profile": None}): None for it in routes}
    lane = Lane()
    load = local_loader(settings, detect(settings), lane)
    with asyncio.Runner() as runner:
        for target in targets:
            if isinstance(model := generator_or_error(target, load, 1), ModelError):
                yield Diagnosis(target.label, "problem", str(model))
                continue
            for case in _CASES:
                yield (found := runner.run(_tried(case, model, target.label)))
                if found.verdict == "problem":
                    break
    lane.close(1)


async def _tried(
    case: Callable[[Call, Generator], Awaitable[bool]], model: Generator, label: str
) -> Diagnosis:
    task, began = case.__name__.lstrip("_"), time.monotonic()
    try:
        is_right = await case(caller(model, _TOKENS, Urgency.CHAT), model)
    except ModelError as error:
        return Diagnosis(task, "problem", f"{label}: {error}")
    if not is_right:
        return Diagnosis(task, "note", f"{label} got an easy case wrong. Choose a stronger model.")
    return Diagnosis(task, "ok", f"{label}, in {time.monotonic() - began:.1f} s")
