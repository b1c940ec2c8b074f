"""What each depth does, and what a budget does to it."""

import asyncio
from datetime import UTC, datetime

import pytest

from graphmem.answer.chat import NOT_KNOWN
from graphmem.engine import Engine
from graphmem.errors import SetupError
from graphmem.records import Budget
from graphmem.settings import load_settings
from tests.support.talk import Talk


def steps(answer):
    return [step.name for step in answer.trace.steps]


@pytest.fixture
def model(engine):
    return engine.models.answerer


async def test_each_level_does_more_than_the_one_before(talk, model):
    await talk.say("ana", "I live in Oslo.")
    done = {}
    for level in ("minimal", "low", "medium", "high"):
        model.tasks.clear()
        model.plans = [["search: Ana's home", "shell: ls"]]
        answer = await talk.ask("ana", "Where does Ana live?", level=level)
        assert answer.content == "Ana lives in Oslo."
        done[level] = len(model.tasks), answer.trace.steps[0].given["expanded"], steps(answer)[1:]
    assert done == {
        "minimal": (0, False, ["extract"]),
        "low": (1, False, ["compose", "prove"]),
        "medium": (1, True, ["compose", "prove"]),
        "high": (2, True, ["plan", "search", "compose", "prove"]),
    }


async def test_the_least_level_needs_no_model_at_all(talk):
    await talk.say("ana", "I ran a marathon yesterday. I keep bees.")
    bare = Talk(Engine(talk.engine.graph, talk.engine.settings), talk.workspace)

    async def answered(text):
        return (await bare.ask("ana", text, level="minimal")).content

    assert await answered("When was the marathon? Answer briefly.") == "7 May 2023"
    assert await answered("What does Ana keep? One word.") == "bees"
    assert await answered("Which car does Ana drive?") == NOT_KNOWN


async def test_max_repairs_a_claim_that_low_would_drop(talk, script):
    await talk.say("ana", "I keep bees on a roof.")
    script["keep"] = "Ana keeps bees on a barge. Ana flies kites."
    assert (await talk.ask("ana", "What does Ana keep?")).content == NOT_KNOWN
    repaired = await talk.ask("ana", "What does Ana keep?", level="max")
    assert repaired.content == "Ana keeps bees on a roof."


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ("search: cello", "Ana plays the cello."),
        ("timeline: cello", "Ana plays the cello. (said on 8 May 2023)"),
        ("messages_around: cello", "Ana bought rosin."),
        ("chain: cello", "Ana plays the cello."),
        ("who_knows: cello", "Ana and Ben heard that Ana plays the cello."),
    ],
)
async def test_a_tool_brings_notes_that_the_reader_may_see(talk, model, call, shown):
    await talk.join("ana", "ben")
    await talk.post("ana", "I play the cello.")
    await talk.post("ana", "I bought rosin.")
    await talk.leave("ben")
    await talk.say("ana", "I stole a cello.")
    model.plans = [[call]]
    await talk.ask("ben", "What about Ana and music?", level="high", without=frozenset(["meaning"]))
    read = "\n".join(task.text for task in model.tasks if "answer" in task.schema["required"])
    assert shown in read
    assert "stole" not in read


async def test_a_loop_that_finds_nothing_plans_again_and_then_gives_up(talk, model, script):
    await talk.say("ana", "I keep bees.")
    script["drive"] = None
    model.plans = [["search: car"], ["search: car", "search: van"], [], ["search: never asked"]]
    answer = await talk.ask("ana", "What does Ana drive?", level="max")
    assert answer.content == NOT_KNOWN
    assert [it.given["query"] for it in answer.trace.steps if it.name == "search"] == ["car", "van"]
    assert "Tried: search: van" in model.tasks[-1].text


async def test_when_time_runs_out_the_whole_sentences_written_so_far_stand(talk, script):
    async def stalls(task):
        task.on_text('{"answer": "Ana keeps hens. Ana keeps b')
        await asyncio.Future()

    await talk.say("ana", "I keep bees. I keep hens.")
    await talk.ask("ana", "What does Ana keep?")
    script["keep"] = stalls
    answer = await talk.ask("ana", "What does Ana keep?", budget=Budget(seconds=2))
    assert answer.content == "Ana keeps hens."
    assert "out_of_budget" in steps(answer)


@pytest.mark.parametrize("tokens", [0, 30, 70, 110, 400])
async def test_a_budget_of_tokens_is_never_passed_and_still_gives_an_answer(talk, model, tokens):
    await talk.say("ana", "I live in Oslo.")
    model.plans = [["search: home"]]
    answer = await talk.ask(
        "ana", "Where does Ana live?", level="high", budget=Budget(tokens=tokens)
    )
    assert answer.content == "Ana lives in Oslo."
    assert sum(step.tokens for step in answer.trace.steps) <= tokens


def test_budgets_are_settings_too(tmp_path, monkeypatch):
    (tmp_path / "graphmem.toml").write_text("chat_tokens = {low = 0}")
    monkeypatch.setenv("GRAPHMEM_CHAT_SECONDS", "low=5, max=90")
    settings = load_settings(home=tmp_path)
    assert (settings.chat_tokens, settings.chat_seconds) == ({"low": 0}, {"low": 5, "max": 90})
    monkeypatch.setenv("GRAPHMEM_CHAT_SECONDS", "deep=5")
    with pytest.raises(SetupError, match="chat_seconds"):
        load_settings(home=tmp_path)


async def test_a_count_is_made_by_code_across_sessions(talk, script):
    for month, city in enumerate(["Graz", "Riga", "Bern"], 1):
        at = datetime(2023, month, 1, tzinfo=UTC)
        await talk.say("ana", f"I visited {city}.", session=city, at=at)
    script["many"] = "Graz; Riga; Bern; Graz; Paris"
    answer = await talk.ask("ana", "How many cities has Ana visited?")
    assert answer.content == "Three that memory has: Graz; Riga; Bern."
    assert len(answer.citations) == 6


async def test_the_time_between_two_events_is_reckoned_by_code(talk, script):
    await talk.say("ana", "I ordered a kayak yesterday.")
    await talk.say("ana", "I launched the kayak today.", at=datetime(2023, 5, 28, tzinfo=UTC))
    question = "How long after ordering the kayak did Ana launch it?"
    script["long"] = "3 weeks"
    answer = await talk.ask("ana", question, brief=True)
    assert (answer.content, len(answer.citations)) == ("3 weeks", 4)
    script["long"] = "5 weeks"
    assert (await talk.ask("ana", question, brief=True)).content == NOT_KNOWN


async def test_the_day_of_a_message_proves_a_month_that_the_answer_repeats(talk, script):
    await talk.say("ana", "I baked a plum cake.")
    question = "Which cake did Ana bake in May 2023?"
    script["cake did"] = "Ana baked a plum cake in May 2023."
    assert (await talk.ask("ana", question)).content == "Ana baked a plum cake in May 2023."
    script["cake did"] = "Ana baked a plum cake in June 2023."
    assert (await talk.ask("ana", question)).content == NOT_KNOWN
