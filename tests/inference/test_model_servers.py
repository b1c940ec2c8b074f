"""Real llama-server and Ollama. Their model is tiny, so this tests the protocol, not judgement."""

import contextlib
from dataclasses import replace

import pytest

from graphmem.inference import catalogue, downloads
from graphmem.inference.endpoint import EndpointGenerator
from graphmem.inference.interfaces import Task
from graphmem.inference.prompts import load_prompt
from graphmem.inference.routers import routers
from graphmem.inference.tasks import advise, amounts, answer, connect, events, plan, read, voice
from graphmem.inference.tasks.calls import CutOffError
from graphmem.settings import Settings, load_settings
from tests.support.model_servers import llama_server, ollama

pytestmark = pytest.mark.real_models

PAGE = "3 May 2021\n[1] Ana: I ran 5 km.\n[2] Ana: I ran 8 km.\nAna asks: How far did I run?"
TASKS = [
    (read.read, "Message from Ana:\n[1] I live in Oslo.", 1),
    (voice.voices, "Message from Ana:\n[1] I live in Oslo.", ["I live in Oslo."]),
    (plan.plan, "Where do I live?"),
    (answer.answer, PAGE, 2, True, 100),
    (amounts.amounts, "How far did I run?", PAGE, 2, {1, 2}),
    (events.interval, PAGE, 2),
    (events.order, PAGE, 2),
    (advise.advise, PAGE, 2, 100),
    (connect.links, "Ana lives in Oslo.", ["Ana", "Oslo"]),
]


@pytest.fixture(scope="module", params=[llama_server, ollama], ids=lambda it: it.__name__)
async def url(request, tmp_path_factory):
    entry = catalogue.find("HuggingFaceTB/SmolLM2-135M-Instruct", "generate")
    model = downloads.fetch(entry, load_settings().cache)
    async with request.param(model, tmp_path_factory.mktemp("server")) as address:
        yield address


async def test_it_holds_a_model_to_each_schema(url):
    """A reply that does not fit is an error, and so is a schema that the server cannot compile."""
    model, finished = EndpointGenerator(url, None, None), []

    async def call(name, text, schema):
        prompt = replace(load_prompt(name), examples=load_prompt(name).examples[:1])
        if (reply := await model.generate(Task(prompt, text, schema, 200))) is None:
            raise CutOffError
        finished.append(name)
        return reply

    for task, *given in TASKS:
        with contextlib.suppress(CutOffError):
            await task(call, *given)
    assert len(finished) > len(TASKS) / 2, finished


async def test_a_message_is_derived_and_asked_about_through_it(url, engine, house):
    routes = routers(Settings(llm_url=url), None)
    generators = {"deriver": routes["derive"], "answerer": routes["chat"], "routes": routes}
    engine.use_models(replace(engine.models, **generators))
    said = await house.say("quiet", "I live in Oslo.")
    outcome = await house.call("GET", f"/sessions/quiet/messages/{said['id']}/outcome")
    assert outcome["state"] in ("derived", "nothing_to_learn")
    reply = await house.call("POST", "/peers/ana/chat", {"query": "Where does Ana live?"})
    assert "Oslo" in reply["content"]
    used = engine.models.usage()
    assert {it["role"] for it in used} >= {"derive", "chat_low"}
    assert not any(it["failures"] for it in used)
