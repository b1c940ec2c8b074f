import asyncio

import pytest

from graphmem.context import prose

JOINED = "Ana lives in Oslo, keeps bees."


@pytest.fixture
async def model(house, engine):
    for text in ("I live in Oslo.", "I keep bees.", "I like tea."):
        await house.say("quiet", text)
    return engine.models.answerer


async def card(house, model, *written):
    """Each of `written` is a sentence, and a word of each line that the model says it joins."""
    lines = (await house.call("GET", "/peers/bot/card", target="ana"))["peer_card"]
    model.replies["prose"] = {
        "sentences": [
            {
                "notes": [at for at, it in enumerate(lines, 1) if any(w in it for w in words)],
                "text": text,
            }
            for text, *words in written
        ]
    }
    found = await house.call("GET", "/peers/bot/card/prose", target="ana")
    return {it["text"]: it["sources"] for it in found["sentences"]}


async def test_a_sentence_has_the_sources_of_the_lines_that_it_joins(house, model):
    oslo, bees, tea = [(await house.belief(it))["id"] for it in ("Oslo", "bees", "tea")]
    again = "Ana keeps bees, likes tea.", "bees", "tea"
    found = await card(house, model, (JOINED, "Oslo", "bees"), again)
    assert found == {JOINED: [oslo, bees], "Ana likes tea.": [tea]}


@pytest.mark.parametrize(
    "text",
    [
        "Ana lives in Oslo.",
        "Ana lives in Oslo, keeps bees, goats.",
        "Ana lives in Oslo, keeps 3 bees.",
    ],
)
async def test_a_sentence_that_loses_or_adds_something_is_not_used(house, model, text):
    found = await card(house, model, (text, "Oslo", "bees"))
    assert {*found} == {"Ana lives in Oslo.", "Ana keeps bees.", "Ana likes tea."}


async def test_out_of_time_the_lines_come_as_they_are(house, model, monkeypatch):
    async def never(task):
        await asyncio.Event().wait()

    monkeypatch.setattr(prose, "SECONDS", 0)
    monkeypatch.setattr(model, "generate", never)
    assert len(await card(house, model)) == 3


async def test_a_card_that_was_set_is_not_reworded(house, model):
    await house.call("PUT", "/peers/bot/card", {"peer_card": ["Note: a", "b"]}, target="ana")
    assert await card(house, model) == {"Note: a": [], "b": []}
    assert model.texts("prose") == []


async def test_a_summary_is_prose_only_of_what_its_reader_witnessed(house, engine):
    every = {"summary": {"messages_per_short_summary": 10}}
    await house.call("PUT", "", {"configuration": every})
    said = [
        await house.say("quiet", it) for it in ["I live in Oslo.", "I keep bees.", *["Ok."] * 8]
    ]
    engine.models.answerer.replies["prose"] = {"sentences": [{"notes": [1, 2], "text": JOINED}]}
    found = await house.call("GET", "/sessions/quiet/summaries/prose")
    assert found["sentences"][0] == {"text": JOINED, "sources": [it["id"] for it in said[:2]]}
    unseen = await house.call("GET", "/sessions/quiet/summaries/prose", peer_perspective="cy")
    assert unseen == {"sentences": []}
