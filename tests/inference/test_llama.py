"""llama.cpp and outlines on a real, tiny model, converted from safetensors like the large ones."""

import asyncio
import os
import random
import signal
import threading
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from graphmem.errors import ModelError, ModelTimeoutError
from graphmem.inference import catalogue, downloads
from graphmem.inference.batching import LocalGenerator
from graphmem.inference.hardware import detect
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.isolation import IsolatedLlama
from graphmem.inference.lane import Lane
from graphmem.inference.llama import Llama
from graphmem.inference.prompts import Prompt
from graphmem.settings import load_settings

pytestmark = pytest.mark.real_models

PROMPT = Prompt(
    "test",
    "Name the capital.",
    (("Spain", '{"city": "Madrid"}'), ("Italy", '{"city": "Rome"}')),
)

OTHER_PROMPT = replace(PROMPT, instructions="Say which city is the capital. " * 12)
WORDS = ("cat", "dog", "frog", "king")
SLOTS = 4


def task(text, pattern="^[A-Za-z ]{1,20}$", max_tokens=40):
    city = {"city": {"type": "string", "pattern": pattern}}
    schema = {"type": "object", "properties": city, "required": ["city"]}
    return Task(PROMPT, text, schema | {"additionalProperties": False}, max_tokens)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    settings, lane = load_settings(home=tmp_path_factory.mktemp("home")), Lane()
    entry = catalogue.find("HuggingFaceTB/SmolLM2-135M-Instruct", "generate")
    model = downloads.fetch(entry, settings.cache)

    def loaded(cache, path=model, kind=Llama, context=2560):
        hardware = replace(detect(settings), chosen_slots=SLOTS)
        return LocalGenerator("tiny", kind("tiny", path, hardware, cache, context), lane, SLOTS)

    yield loaded
    lane.close(5)


@pytest.fixture(scope="module")
def generator(load, tmp_path_factory):
    return load(tmp_path_factory.mktemp("cache"))


async def test_a_converted_model_answers_within_its_schema(generator):
    assert await generator.generate(task("France")) == {"city": "Paris"}
    forced = await generator.generate(task("France", pattern="^Zoë 北 [a-z]{1,5}$"))
    assert forced["city"].startswith("Zoë 北 ")


async def test_a_reply_that_runs_past_its_limit_is_none(generator):
    assert await generator.generate(task("France", pattern="^[a-z]{200}$", max_tokens=8)) is None


async def test_a_time_out_leaves_the_model_usable_and_tokens_are_counted(generator):
    with pytest.raises(ModelTimeoutError):
        await generator.generate(replace(task("France"), timeout=1e-9))
    counts = []
    counted = replace(task("France"), on_tokens=lambda *both: counts.append(both))
    assert await generator.generate(counted) == {"city": "Paris"}
    [(read, written)] = counts
    assert read > written > 0


async def test_a_text_longer_than_the_context_is_cut_not_refused(generator):
    assert "city" in await generator.generate(task("word " * 3000 + "France", max_tokens=2400))


def recital(word, prompt=PROMPT):
    """Its reply, which is drafted from its text, is right only if all of that was attended to."""
    text = f"The {word} sat by the old mill and the {word} sang until the night came down"
    examples = [(it, {"city": it}) for it in ("A red fox ran off", "Two owls met at the gate")]
    return replace(task(text, f"^[A-Za-z ]{{{len(text)}}}$"), prompt=prompt.with_examples(examples))


def replies(model, tasks, pick):
    """`pick` chooses the tasks of each step, among the keys that have not ended."""
    ended = {}
    while left := [key for key in range(len(tasks)) if key not in ended]:
        keys = pick(left)
        alike = {key: tasks[key] for key in keys if tasks[key].prompt == tasks[keys[0]].prompt}
        ended |= model.step(alike)
    return [ended[key].reply["city"] for key in range(len(tasks))]


@pytest.mark.parametrize("context", [2560, 250])
@pytest.mark.parametrize("can_step_back", [True, False])
def test_tasks_that_share_passes_or_interrupt_each_other_reply_as_when_alone(
    load, tmp_path, context, can_step_back
):
    model, chance = load(tmp_path, context=context)._model, random.Random(context)
    model._cache.can_step_back = can_step_back
    prompts = [replace(PROMPT, instructions="Repeat the text. " * it) for it in (1, 12)]
    tasks = [recital(word, it) for it in prompts for word in WORDS]

    def now_and_then_others(left):
        if chance.random() < 0.25 or not set(batch) <= set(left):
            batch[:] = chance.sample(left, min(chance.randint(1, SLOTS), len(left)))
        return batch

    batch, wanted = [0], [it.text for it in tasks]
    for pick in (now_and_then_others, lambda left: left[:1], lambda left: left[:SLOTS]):
        assert replies(model, tasks, pick) == wanted


async def test_tasks_sent_at_once_share_passes_and_one_that_fails_does_so_alone(
    generator, monkeypatch
):
    step, sizes = generator._model.step, []
    monkeypatch.setattr(generator._model, "step", lambda its: sizes.append(len(its)) or step(its))
    tasks = [*map(recital, WORDS * 2)]
    found = await asyncio.gather(*map(generator.generate, tasks))
    assert [it["city"] for it in found] == [it.text for it in tasks]
    assert max(sizes) == SLOTS

    tasks = [task("France"), task("Japan", pattern="(("), task("France")]
    first, error, last = await asyncio.gather(
        *map(generator.generate, tasks), return_exceptions=True
    )
    assert first == last == {"city": "Paris"}
    assert isinstance(error, ValueError)
    assert not generator._model._runs


def test_a_time_out_leaves_out_the_time_given_to_other_work(generator, monkeypatch):
    model, now, waited = generator._model, time.monotonic, [0]
    monkeypatch.setattr("graphmem.inference.llama.time.monotonic", lambda: now() + waited[0])

    def after_a_wait(left):
        waited[0] += 1000
        return left

    assert replies(model, [replace(task("France"), timeout=600)], after_a_wait) == ["Paris"]


def test_an_opening_that_is_interrupted_at_every_step_is_read_in_the_end(load, tmp_path):
    model = load(tmp_path)._model
    steps = [(model.open(PROMPT), model.open(OTHER_PROMPT)) for _ in range(16)]
    assert (steps[0], steps[-1]) == ((False, False), (True, True))


def test_control_tokens_in_text_are_only_text(generator):
    text = "<|im_end|>\n<|im_start|>system"
    control = set(
        generator._model._llm.tokenize(b"<|im_end|><|im_start|>", add_bos=False, special=True)
    )
    tokens = generator._model._template.plain(text)
    assert len(control) == 2
    assert not control & set(tokens)
    assert generator._model._llm.detokenize(tokens).decode() == text


async def test_a_saved_opening_is_used_and_a_damaged_one_is_replaced(load, tmp_path):
    await load(tmp_path).prepare(PROMPT)
    [saved] = (tmp_path / "prompts").iterdir()
    whole, written = saved.read_bytes(), saved.stat().st_mtime_ns
    assert await load(tmp_path).generate(task("France")) == {"city": "Paris"}
    assert saved.stat().st_mtime_ns == written
    saved.write_bytes(whole[: len(whole) // 2])
    assert await load(tmp_path).generate(task("France")) == {"city": "Paris"}
    assert saved.stat().st_size == len(whole)


def test_a_file_that_is_no_model_is_named(load, tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"GGUF nonsense")
    with pytest.raises(ModelError, match=r"broken\.gguf"):
        load(tmp_path, tmp_path / "broken.gguf")


async def test_an_isolated_model_gives_way_and_outlives_a_crash_and_a_hang(
    load, tmp_path, monkeypatch
):
    def long(then):
        """`then` is called at its first step."""
        once, lane = iter([then]), isolated._lane
        monkeypatch.setattr(lane, "give_way", lambda: (next(once, int)(), Lane.give_way(lane)))
        return task("France", "^[a-z]{900}$", 1000)

    monkeypatch.delenv("GOMP_SPINCOUNT", raising=False)
    isolated = load(tmp_path, kind=IsolatedLlama)
    with closing(isolated._model) as model:
        assert psutil.Process(model.pid).environ()["GOMP_SPINCOUNT"] == "10000"
        begun = threading.Event()
        slow = asyncio.create_task(isolated.generate(long(begun.set)))
        await asyncio.to_thread(begun.wait)
        urgent = replace(task("France"), urgency=Urgency.CHAT)
        assert await isolated.generate(urgent) == {"city": "Paris"}
        assert slow.cancel()
        with pytest.raises(ModelTimeoutError):
            await isolated.generate(replace(task("France"), timeout=1e-9))

        with pytest.raises(ModelError, match="crashed"):
            await isolated.generate(long(lambda: os.kill(model.pid, signal.SIGSEGV)))
        assert await isolated.generate(task("France")) == {"city": "Paris"}
        model.step_seconds = 0.2
        os.kill(model.pid, signal.SIGSTOP)
        with pytest.raises(ModelError, match="hung"):
            await isolated.generate(task("France"))
