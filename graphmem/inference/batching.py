"""A local model as a generator. Tasks with one prompt share its passes, so a GPU is kept full."""

import asyncio
import contextlib
import itertools
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from graphmem.errors import ModelError
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.lane import Lane
from graphmem.inference.prompts import Prompt


@dataclass(frozen=True)
class Outcome:
    """The tokens that a task read and wrote, and how it ended."""

    read: int = 0
    written: int = 0
    reply: dict[str, Any] | None = None
    error: Exception | None = None


class LocalModel(Protocol):
    def open(self, prompt: Prompt) -> bool:
        """Whether it has read the prompt. If not, it reads a little more."""

    def step(self, tasks: Mapping[int, Task]) -> dict[int, Outcome]:
        """Work a little on tasks with one prompt, by their keys, and give those that ended."""

    def stop(self, key: int) -> Outcome: ...


@dataclass(eq=False)
class _Request:
    key: int
    task: Task
    count: Callable[[int, int], object] | None
    reply: Future[dict[str, Any] | None] = field(default_factory=Future)

    def end(self, outcome: Outcome) -> None:
        with contextlib.suppress(InvalidStateError, RuntimeError):  # Nobody waits any more.
            if self.count and outcome.read:
                self.count(outcome.read, outcome.written)
            if outcome.error:
                self.reply.set_exception(outcome.error)
            else:
                self.reply.set_result(outcome.reply)


class LocalGenerator:
    def __init__(self, name: str, model: LocalModel, lane: Lane, slots: int) -> None:
        self.name, self.slots = name, slots
        self._model, self._lane = model, lane
        self._waiting: list[_Request] = []
        self._lock, self._keys = threading.Lock(), itertools.count()

    async def generate(self, task: Task) -> dict[str, Any] | None:
        soon: Callable[..., object] = asyncio.get_running_loop().call_soon_threadsafe
        count = partial(soon, task.on_tokens) if task.on_tokens else None
        request = _Request(next(self._keys), replace(task, on_tokens=None), count)
        with self._lock:
            self._waiting.append(request)
        self._lane.start(partial(self._lead, request), task.urgency)
        return await asyncio.wrap_future(request.reply)

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        def read() -> None:
            while not self._model.open(prompt):
                self._lane.give_way()

        await self._lane.run(read, urgency)

    def _lead(self, request: _Request) -> None:
        """Its turn has come, unless an earlier batch took it along."""
        with self._lock:
            if request not in self._waiting:
                return
            self._waiting.remove(request)
        self._run([request], self.slots - 1)

    def _run(self, batch: list[_Request], room: int) -> None:
        """Only `room` more can join in all, so that other prompts get their turn."""
        try:
            while batch:
                self._lane.give_way()
                joining = self._take_like(batch[0].task, room)
                batch, room = batch + joining, room - len(joining)
                batch = self._step(batch)
        except Exception as error:
            self._fail(batch, error)

    def _take_like(self, task: Task, most: int) -> list[_Request]:
        kind = task.prompt, task.urgency
        with self._lock:
            taken = [it for it in self._waiting if (it.task.prompt, it.task.urgency) == kind][:most]
            self._waiting = [it for it in self._waiting if it not in taken]
        return taken

    def _step(self, batch: list[_Request]) -> list[_Request]:
        """It gives those that go on."""
        ended = {it.key: self._model.stop(it.key) for it in batch if it.reply.cancelled()}
        if tasks := {it.key: it.task for it in batch if it.key not in ended}:
            ended |= self._model.step(tasks)
        for request in batch:
            if request.key in ended:
                request.end(ended[request.key])
        return [it for it in batch if it.key not in ended]

    def _fail(self, batch: list[_Request], error: Exception) -> None:
        """One task may have broken the pass for all, so each gets another try alone."""
        for request in batch:
            if len(batch) > 1:
                self._run([request], 0)
                continue
            with contextlib.suppress(ModelError):
                self._model.stop(request.key)
            request.end(Outcome(error=error))
