"""Each kind of work goes to its own route."""

from collections import defaultdict
from dataclasses import replace

import pytest

from graphmem.domain.answers import Budget
from graphmem.domain.messages import NewMessage
from graphmem.errors import ModelError
from graphmem.inference.routers import routers
from graphmem.settings import Settings
from graphmem.store.messages import batches, summaries
from tests.support.endpoints import mock_endpoint
from tests.support.jobs import cypher, run_jobs
from tests.support.models import ScriptedGenerator

PATIENT = Budget(seconds=600)
QUESTION = (
    "Sorry to bother you with this yet again today, but do you happen to know whether the signed "
    "lease ever went back to the agency?"
)


@pytest.fixture
def route(engine):
    """Gives the engine these routes, and returns their scripted models by name."""

    def routed(**routes):
        models = defaultdict(ScriptedGenerator)

        def load(name):
            models[name].name = name
            return models[name]

        found = routers(Settings(llm_model="usual", routes=routes), load)
        roles = {"deriver": found["derive"], "answerer": found["chat"], "routes": found}
        engine.use_models(replace(engine.models, **roles))
        return models

    return routed


async def authors(talk):
    text = "MATCH (o:Observation {workspace: $w}) RETURN o.content AS content, o.model AS model"
    rows = await cypher(talk.engine.graph, text, w=talk.workspace.uid)
    return {row["content"]: row["model"] for row in rows}


async def test_each_observation_records_the_model_that_worded_it(talk, route):
    route(derive=["first", "spare"])["first"].script["bees"] = ModelError("Down.")
    await talk.say("ana", "I live in Oslo.")
    await talk.say("ana", "I keep bees.")
    assert await authors(talk) == {"Ana lives in Oslo.": "first", "Ana keeps bees.": "spare"}


async def test_a_dream_uses_its_own_route(talk, route):
    with mock_endpoint(status=500) as broken:
        models = route(dream=[{"url": broken.url, "model": "remote"}, "dreamer"])
        models["dreamer"].dreams["description"]["Leila"] = "Ana's sister"
        await talk.say("ana", "My sister is Leila.")
        await talk.say("ana", "Leila owns a small bakery in Leeds.")
        await talk.dream("ana")
    [deduced] = await talk.known("ana", level="deductive")
    assert (await authors(talk))[deduced] == "dreamer"
    assert {task.prompt.version[:5] for task in models["dreamer"].tasks} == {
        "conne",
        "infer",
        "life_",
        "sound",
    }


async def test_a_summary_uses_its_own_route_and_a_shortened_line_can_be_forgotten(talk, route):
    models = route(summarise="summariser")
    models["summariser"].script["lease"] = "The signed lease went back to the agency?"
    graph, lens = talk.engine.graph, talk.workspace.lens()
    asked = await talk.post("ana", QUESTION)
    await batches.post(graph, talk.workspace, "room", [NewMessage("ben", "Hi!")] * 19, "batch")
    await run_jobs(talk.engine, talk.workspace)

    [line] = (await summaries.latest(graph, lens, "room", "short")).lines
    assert line.text == "In short, Ana said: “The signed lease went back to the agency?”"
    assert [span.message for span in line.sources] == [asked.id]
    await talk.forget(asked)
    assert "signed lease" not in await talk.stored_text()


async def test_a_chat_level_uses_its_own_route_and_is_counted(talk, route, thinking, thinking_url):
    with mock_endpoint(
        '{"wants": "", "kind": "fact", "sources": [1], "answer": "Ana lives in Oslo."}'
    ) as server:
        url = server.url.replace("//", "//me:secret@")
        models = route(chat="talker", chat_medium={"url": url, "model": "remote"})
        await talk.say("ana", "I live in Oslo.")
        for level in ("low", "medium"):
            answer = await talk.ask("ana", "Where does Ana live?", level=level, budget=PATIENT)
            assert answer.content == "Ana lives in Oslo."
    assert len(models["talker"].tasks) == len(server.requests) == 2
    assert talk.engine.models.profile_at("medium").page > talk.engine.models.profile_at("low").page

    described = await thinking.get(f"{thinking_url}/v3/server")
    metrics = await thinking.get(f"{thinking_url}/metrics")
    assert [(it["role"], it["model"], it["calls"]) for it in described.json()["usage"]] == [
        ("derive", "usual", 2),
        ("chat_low", "talker", 2),
        ("chat_medium", "remote", 2),
    ]
    labels = f'role="chat_medium",position="1",model="remote",url="{server.url}/v1"'
    assert f"graphmem_model_calls_total{{{labels}}} 2\n" in metrics.text
    assert "secret" not in described.text + metrics.text


def test_the_scripted_models_have_every_part_that_the_server_loads(engine):
    assert [name for name, part in vars(engine.models).items() if part is None] == []
