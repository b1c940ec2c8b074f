import asyncio
import threading
from functools import partial
from types import SimpleNamespace

import pytest
import torch

from graphmem.inference.encoders import give_way_between_layers
from graphmem.inference.interfaces import Urgency
from graphmem.inference.lane import Lane


@pytest.fixture
def lane():
    opened = Lane()
    yield opened
    opened.close(5)


async def test_chat_interrupts_background_work_which_then_goes_on(lane):
    events, began, answered = [], threading.Event(), threading.Event()

    def long_work():
        began.set()
        while not answered.wait(0.005):
            lane.give_way()
        events.append("long")

    def chat():
        events.append("chat")
        answered.set()

    first = asyncio.create_task(lane.run(long_work, Urgency.BACKGROUND))
    await asyncio.to_thread(began.wait)
    second = asyncio.create_task(lane.run(lambda: events.append("next"), Urgency.BACKGROUND))
    await asyncio.gather(lane.run(chat, Urgency.CHAT), first, second)
    assert events == ["chat", "long", "next"]


async def test_work_that_nobody_waits_for_stops_and_an_error_reaches_its_caller(lane):
    began = threading.Event()

    def endless():
        began.set()
        while True:
            lane.give_way()

    task = asyncio.create_task(lane.run(endless, Urgency.CHAT))
    await asyncio.to_thread(began.wait)
    task.cancel()
    with pytest.raises(ZeroDivisionError):
        await lane.run(lambda: 1 / 0, Urgency.BACKGROUND)


async def test_a_search_gets_in_between_the_layers_of_a_small_model(lane):
    events, began, queued = [], threading.Event(), threading.Event()

    class Layer(torch.nn.Module):
        def forward(self):
            began.set()
            queued.wait()
            events.append("layer")

    model = torch.nn.ModuleList([Layer(), Layer()])
    give_way_between_layers(model, lane)
    long = asyncio.create_task(lane.run(lambda: [it() for it in model], Urgency.INDEXING))
    await asyncio.to_thread(began.wait)
    search = asyncio.create_task(lane.run(lambda: events.append("search"), Urgency.LOOKUP))
    await asyncio.sleep(0)
    queued.set()
    await asyncio.gather(long, search)
    model[0]()  # As a query does, outside the lane.
    assert events == ["layer", "search", "layer", "layer"]


async def test_work_in_parts_gets_as_much_time_as_it_waited(lane, monkeypatch):
    now, events, queued = [0], [], threading.Event()
    monkeypatch.setattr("graphmem.inference.lane.time", SimpleNamespace(monotonic=lambda: now[0]))

    def work(name, seconds):
        queued.wait()
        now[0] += seconds
        events.append(name)
        if name == "a":
            lane.start(partial(work, "long", 60), Urgency.BACKGROUND)
        if name == "c":
            lane.start(partial(work, "last", 0), Urgency.BACKGROUND)
        return name

    lane.start(partial(work, "short", 1), Urgency.BACKGROUND)
    parts = [partial(work, it, 0.5) for it in "abcdefgh"]
    running = asyncio.create_task(lane.run_each(parts, Urgency.BACKGROUND))
    await asyncio.sleep(0)
    queued.set()
    assert await running == [*"abcdefgh"]
    assert events[:4] == ["short", "a", "b", "long"]
    assert events.index("last") <= events.index("f") + 1
