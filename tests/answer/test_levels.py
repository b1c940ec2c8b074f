"""What each depth does, and what a budget does to it."""

import asyncio

import pytest

from graphmem.answer.replies import NOT_KNOWN
from graphmem.domain.answers import Budget
from graphmem.engine import Engine
from graphmem.errors import SetupError
from graphmem.inference.interfaces import Models
from graphmem.settings import load_settings
from graphmem.settings.profiles import load_profile
from graphmem.text.tokens import count_tokens
from tests.support.models import prompt_of
from tests.support.talk import Talk


def steps(answer):
    return [step.name for step in answer.trace.steps]


async def test_each_level_does_more_than_the_one_before(talk, model):
    await talk.say("ana", "I live in Oslo.")
    model.replies["search"] = {"searches": ["Ana's home"]}
    done = {}
    for level in ("minimal", "low", "medium", "high"):
        model.tasks.clear()
        answer = await talk.ask("ana", "Where does Ana live?", level=level)
        assert answer.content == "Ana lives in Oslo."
        [reranked] = (
            it.given["reranked"] > 0 for it in answer.trace.steps if it.name == "retrieve"
        )
        done[level] = reranked, [prompt_of(task) for task in model.tasks]
    assert done == {
        "minimal": (False, []),
        "low": (False, ["plan", "answer"]),
        "medium": (True, ["plan", "answer"]),
        "high": (True, ["plan", "search", "answer"]),
    }


async def test_a_deeper_level_and_a_larger_profile_read_more(talk, model, monkeypatch):
    for number in range(30):
        await talk.post("ana", f"I saw bird number {number}, {'a very small one, ' * 5}today.")

    async def read(level):
        await talk.ask("ana", "Which bird did Ana see?", level=level)
        return count_tokens(model.texts("answer")[-1])

    low, medium, high = [await read(level) for level in ("low", "medium", "high")]
    assert low < medium < high < load_profile("small").page + 50
    monkeypatch.setattr(Models, "profile_at", lambda *_: load_profile("large"))
    assert await read("medium") > high


async def test_the_least_level_needs_no_model_at_all(talk):
    await talk.say("ana", "I ran a marathon yesterday. I keep bees.")
    bare = Talk(Engine(talk.engine.graph, talk.engine.settings), talk.workspace)

    async def answered(text):
        return (await bare.ask("ana", text, level="minimal")).content

    assert await answered("When was the marathon?") == "Ana ran a marathon on 7 May 2023."
    assert await answered("Which car does Ana drive?") == NOT_KNOWN


async def test_the_models_own_search_finds_more_of_what_the_reader_may_see(talk, model):
    await talk.join("ana", "ben")
    await talk.say("ana", "I play the cello.")
    await talk.leave("ben")
    await talk.say("ana", "I stole a cello.")
    model.replies["search"] = {"searches": ["cello"]}
    blind = frozenset(["meaning", "names", "entities"])
    await talk.ask("ben", "Any music?", level="high", without=blind)
    assert "I play the cello." in model.texts("answer")[-1]
    assert "stole" not in "".join(model.texts("answer") + model.texts("search"))


async def test_max_searches_again_if_it_finds_no_answer_and_then_gives_up(talk, model, script):
    await talk.say("ana", "I keep bees.")
    script["drive"] = None
    rounds = (["car"], ["car", "van"], ["never asked"])
    model.replies["search"] = [{"searches": queries} for queries in rounds]
    answer = await talk.ask("ana", "What does Ana drive?", level="max")
    assert answer.content == NOT_KNOWN
    assert [it.given["query"] for it in answer.trace.steps if it.given.get("query")] == [
        "car",
        "van",
    ]


async def test_when_time_runs_out_the_best_evidence_is_quoted(talk, script):
    async def stalls(task):
        await asyncio.Future()

    await talk.say("ana", "I keep bees.")
    script["keep"] = stalls
    answer = await talk.ask("ana", "What does Ana keep?", budget=Budget(seconds=1))
    assert (answer.content, steps(answer)[-2:]) == ("Ana keeps bees.", ["out_of_budget", "quote"])


@pytest.mark.parametrize("tokens", [0, 30, 70, 110, 400])
async def test_a_budget_of_tokens_is_never_passed_and_still_gives_an_answer(talk, model, tokens):
    await talk.say("ana", "I live in Oslo.")
    model.replies["search"] = {"searches": ["home"]}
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
