import asyncio
import threading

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
