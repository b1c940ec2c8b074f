import asyncio
from dataclasses import replace
from functools import partial

import pytest

from graphmem.domain.jobs import JobCounts
from graphmem.domain.lens import Lens
from graphmem.domain.messages import NewMessage
from graphmem.engine import Engine
from graphmem.errors import ModelError
from graphmem.inference.interfaces import Urgency
from graphmem.inference.router import Router, RouteStop
from graphmem.queue import jobs, status
from graphmem.recall.search import recall
from graphmem.store import upkeep
from graphmem.store.deletion import requests
from graphmem.store.messages import batches
from graphmem.store.search.vectors import adopt
from graphmem.store.tenancy import workspaces
from graphmem.worker import runner
from tests.support.jobs import cypher
from tests.support.models import HashingEmbedder

pytestmark = pytest.mark.alone


@pytest.fixture(autouse=True)
async def _empty_queue(graph):
    await cypher(graph, "MATCH (j:Job) DETACH DELETE j")


@pytest.fixture
async def start_worker():
    running = []

    def start(engine):
        running.append(asyncio.create_task(runner.work(engine)))
        return running[-1]

    yield start
    for task in running:
        task.cancel()
    await asyncio.gather(*running, return_exceptions=True)


def with_settings(engine, **changes):
    return Engine(engine.graph, engine.settings.model_copy(update=changes), engine.models)


async def counts(talk, timeout=30):
    return (await status.wait(talk.engine.graph, talk.workspace, timeout)).counts


async def test_many_workers_derive_each_message_once(talk, start_worker):
    batch = [NewMessage("ana", f"I keep {n % 10} goats.") for n in range(30)]
    await batches.post(talk.engine.graph, talk.workspace, "room", batch, "key")
    for _ in range(5):
        start_worker(talk.engine)
    assert await counts(talk) == JobCounts(completed=31)  # One is a summary.
    assert len(talk.engine.models.deriver.texts("read")) == 30
    assert [belief.times_derived for belief in await talk.beliefs()] == [3] * 10


async def test_a_batch_is_taken_in_order(talk):
    batch = [NewMessage("ana", str(n)) for n in range(12)]
    posted = await batches.post(talk.engine.graph, talk.workspace, "room", batch, "key")
    taken = [await jobs.claim(talk.engine.graph, "derive", 60) for _ in range(13)]
    assert [job and job.messages[0] for job in taken] == [m.id for m in posted] + [None]


async def test_a_worker_that_lost_its_lease_writes_nothing(talk):
    engine = talk.engine
    await talk.post("ana", "I keep bees.")
    stalled = await jobs.claim(engine.graph, "derive", lease_seconds=0)
    successor = await jobs.claim(engine.graph, "derive", lease_seconds=60)
    await runner.perform(engine, stalled)
    assert await talk.known() == []
    for _ in range(2):
        await runner.perform(engine, successor)
    assert [belief.times_derived for belief in await talk.beliefs()] == [1]


async def test_a_slow_job_keeps_its_lease(talk, script, start_worker):
    async def slowly(task):
        await asyncio.sleep(3.5)
        return "Ana keeps bees."

    script["bees"] = slowly
    await talk.post("ana", "I keep bees.")
    for _ in range(2):
        start_worker(with_settings(talk.engine, job_lease_seconds=2))
    assert await counts(talk) == JobCounts(completed=1)
    assert len(talk.engine.models.deriver.texts("read")) == 1


async def test_a_poison_message_fails_visibly_blocks_nothing_and_can_be_retried(
    talk, script, start_worker
):
    graph = talk.engine.graph
    script["scorpions"] = ModelError("The model fell over.")
    poison = await talk.post("ana", "I keep goats. I keep scorpions.")
    await talk.post("ana", "I keep bees.")
    start_worker(talk.engine)
    assert await counts(talk) == JobCounts(completed=1, failed=1)
    assert await talk.known() == ["Ana keeps bees."]
    outcome = await talk.outcome(poison)
    assert (outcome.state, outcome.reason) == ("failed", "The model fell over.")
    [failure] = await status.failures(graph, talk.workspace)
    assert (failure.message, failure.attempts) == (poison.id, 5)

    script.clear()
    assert await jobs.retry_failed(graph, talk.workspace) == 1
    assert await counts(talk) == JobCounts(completed=2)
    assert len(await talk.known()) == 3


async def test_a_failed_attempt_waits_before_the_next(talk, script):
    engine = with_settings(talk.engine, job_retry_seconds=60)
    script["bees"] = ModelError("Not now.")
    await talk.post("ana", "I keep bees.")
    assert await runner.work_once(engine, "derive")
    assert not await runner.work_once(engine, "derive")
    assert await counts(talk, timeout=0) == JobCounts(pending=1)


async def test_a_message_that_kills_every_worker_ends_as_failed(talk):
    engine = talk.engine
    message = await talk.post("ana", "I keep bees.")
    for _ in range(engine.settings.job_attempts):
        assert await jobs.claim(engine.graph, "derive", lease_seconds=0)
    await runner.work_once(engine, "derive")
    assert (await talk.outcome(message)).state == "failed"
    assert engine.models.deriver.tasks == []


async def test_a_stopped_worker_hands_its_job_back(talk, script, start_worker):
    began = asyncio.Event()

    async def forever(task):
        began.set()
        await asyncio.Event().wait()

    script["bees"] = forever
    await talk.post("ana", "I keep bees.")
    task = start_worker(talk.engine)
    await began.wait()
    assert await counts(talk, timeout=0) == JobCounts(in_progress=1)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    assert (await jobs.claim(talk.engine.graph, "derive", 60)).attempts == 1


async def test_waiting_covers_embedding_and_status_filters_by_peer(talk):
    engine = talk.engine
    await talk.join("ana", "ben")
    await talk.post("ana", "I keep bees.")
    await talk.post("cy", "I keep goats.", session="other")
    while await runner.work_once(engine, "derive"):
        pass
    waited = await status.wait(engine.graph, talk.workspace, 0.1)
    assert (waited.drained, waited.counts) == (False, JobCounts(completed=2))
    of_ben = await status.status(engine.graph, talk.workspace, observer="ben")
    either = await status.status(engine.graph, talk.workspace, observer="ben", sender="cy")
    assert (list(of_ben.sessions), either.counts.total) == (["room"], 2)


async def test_a_new_embedding_model_replaces_the_vectors(talk, drain):
    graph = talk.engine.graph
    await graph.writing(partial(adopt, "hashing"))
    await talk.say("ana", "I keep bees.")
    talk.engine.use_models(replace(talk.engine.models, embedder=HashingEmbedder("wider", 96)))
    assert await recall(talk.engine, Lens(talk.workspace.uid), "bees", 5)
    await graph.writing(partial(adopt, "wider"))
    await drain(talk.workspace)
    query = """
        MATCH (n:Message|Observation {workspace: $uid})
        RETURN n.embedding_model AS model, size(n.embedding) AS width
    """
    assert (
        await cypher(graph, query, uid=talk.workspace.uid) == [{"model": "wider", "width": 96}] * 2
    )
    await graph.writing(partial(adopt, "hashing"))
    await cypher(graph, "MATCH (j:Job) DETACH DELETE j")


async def test_old_finished_jobs_are_swept_but_failed_ones_stay(talk, script):
    script["goats"] = ModelError("No.")
    await talk.say("ana", "I keep bees.")
    await talk.say("ana", "I keep goats.")
    await cypher(
        talk.engine.graph, "MATCH (j:Job) SET j.finished_at = j.finished_at - duration('P2D')"
    )
    await upkeep.tidy(talk.engine.graph)
    assert await counts(talk, timeout=0) == JobCounts(failed=1)


async def test_a_summary_waits_for_the_derivation_of_its_messages(talk):
    engine = talk.engine
    batch = [NewMessage("ana", f"I keep {n} goats.") for n in range(21)]
    await batches.post(engine.graph, talk.workspace, "room", batch, "key")
    for _ in range(20):
        assert await jobs.due_kinds(engine.graph, ["summarise"]) == []
        await runner.work_once(engine, "derive")
    assert await runner.work_once(engine, "summarise")


async def test_what_needs_no_model_is_done_without_one(talk, start_worker):
    bare = Engine(talk.engine.graph, talk.engine.settings)
    await talk.post("ana", "I keep bees.")
    await talk.post("ana", "I keep goats.", session="other")
    await requests.delete_session(bare.graph, talk.workspace, "room")
    start_worker(bare)
    async with asyncio.timeout(30):
        while ("erase", "done") not in await status.totals(bare.graph):
            await asyncio.sleep(0.1)
    assert await counts(talk, timeout=0) == JobCounts(pending=1)


async def test_workspaces_take_turns_however_much_one_has_queued(talk, graph):
    other, _ = await workspaces.ensure(graph, "default", f"{talk.workspace.id}-other")
    for workspace, text, count in ((talk.workspace, "goats", 6), (other, "hens", 2)):
        batch = [NewMessage("ana", f"I keep {n} {text}.") for n in range(count)]
        await batches.post(graph, workspace, "room", batch, "key")
    for _ in range(4):
        await runner.work_once(talk.engine, "derive")
    read = sorted(it.rpartition("I keep ")[2] for it in talk.engine.models.deriver.texts("read"))
    assert read == ["0 goats.", "0 hens.", "1 goats.", "1 hens."]


async def test_a_sessions_messages_are_read_together_and_written_in_order(talk, script):
    second_was_read = asyncio.Event()

    async def slow(_):
        await second_was_read.wait()
        await asyncio.sleep(0.3)
        return "Ana lives in Oslo."

    async def quick(_):
        second_was_read.set()
        return "Ana has moved to Rome."

    script |= {"Oslo": slow, "Rome": quick}
    await talk.post("ana", "I live in Oslo.")
    await talk.post("ana", "I have moved to Rome.")
    await asyncio.gather(*(runner.work_once(talk.engine, "derive") for _ in range(2)))
    assert await talk.known("ana") == ["Ana has moved to Rome."]
    assert not await runner.work_once(talk.engine, "revise")


@pytest.mark.parametrize(("url", "begun"), [(None, 4), ("http://model", 5)])
async def test_a_local_model_gets_messages_in_groups_and_an_endpoint_as_slots_come_free(
    talk, script, start_worker, url, begun
):
    async def held(number, _):
        await read[number].wait()
        return f"Ana keeps {number} goats."

    async def reading_after(*numbers, at_least):
        for number in numbers:
            read[number].set()
        while len(model.texts("read")) < at_least:
            await asyncio.sleep(0.05)
        await asyncio.sleep(1)
        return len(model.texts("read"))

    models, read = talk.engine.models, [asyncio.Event() for _ in range(6)]
    model, models.deriver.slots = models.deriver, 4
    routed = Router("derive", [RouteStop(model, url=url)])
    talk.engine.models = replace(models, deriver=routed, routes={"derive": routed})
    for number in range(6):
        script[f"keep {number} goats"] = partial(held, number)
        await talk.post("ana", f"I keep {number} goats.")
    start_worker(talk.engine)
    assert await reading_after(at_least=4) == 4
    assert await reading_after(0, at_least=begun) == begun
    assert await reading_after(*range(1, 4), at_least=6) == 6
    await reading_after(4, 5, at_least=6)
    assert await counts(talk, timeout=60) == JobCounts(completed=6)


async def test_a_new_message_goes_ahead_of_a_large_batch(talk):
    large = [NewMessage("ana", f"{it} " * 3000) for it in range(100, 112)]
    await batches.post(talk.engine.graph, talk.workspace, "big", large, "key")
    new = await talk.post("ana", "I keep bees.")
    assert (await jobs.claim(talk.engine.graph, "derive", 60)).messages == [new.id]
    taken = [await jobs.claim(talk.engine.graph, "embed", 60) for _ in range(3)]
    assert [(len(it.messages), it.details) for it in taken] == [
        (1, {}),
        *[(1, {"in_bulk": True})] * 2,
    ]


async def test_embedding_much_text_holds_up_no_other_workspace(talk, graph, start_worker):
    async def embed_passages(texts, urgency):
        if "goats" in texts[0]:
            urgencies.add(urgency)
            await asyncio.Event().wait()
        return await HashingEmbedder().embed_passages(texts, urgency)

    other, _ = await workspaces.ensure(graph, "default", f"{talk.workspace.id}-other")
    talk.engine.models.embedder.embed_passages, urgencies = embed_passages, set()
    for key in "ab":
        await batches.post(graph, other, "room", [NewMessage("ben", "```goats " * 2000)], key)
    start_worker(talk.engine)
    while not urgencies:
        await asyncio.sleep(0.05)
    await talk.post("ana", "I keep bees.")
    async with asyncio.timeout(60):
        while (await status.totals(graph)).get(("embed", "done"), 0) < 1:
            await asyncio.sleep(0.1)
    assert urgencies == {Urgency.BACKGROUND}
    assert (await status.totals(graph))["embed", "pending"] == 1


GOATS = " ".join(f"I keep {it} goats on the hill behind the old barn." for it in range(80))


async def test_a_long_message_lets_another_workspace_pass(talk, graph, script, start_worker):
    other, _ = await workspaces.ensure(graph, "default", f"{talk.workspace.id}-other")
    texts, hens_began = talk.engine.models.deriver.texts, asyncio.Event()

    async def first_window(_):
        await batches.post(graph, other, "room", [NewMessage("ben", "I keep hens.")], "key")
        await hens_began.wait()
        return "Ana keeps 0 goats."

    async def hens(_):
        hens_began.set()
        await asyncio.sleep(1)
        windows_meanwhile.append(len(texts("read")) - 1)
        return "Ben keeps hens."

    windows_meanwhile = []
    script |= {"keep 0 goats": first_window, "hens": hens}
    await talk.post("ana", GOATS)
    await talk.post("ana", "I keep bees.")
    start_worker(talk.engine)
    assert await counts(talk, timeout=120) == JobCounts(completed=2)
    assert windows_meanwhile == [1]
    assert "bees" in texts("read")[-1]


async def test_a_message_is_read_no_further_once_it_is_deleted(talk, script):
    async def deleting(_):
        await asyncio.shield(talk.forget(said))
        await asyncio.Event().wait()

    script["keep 0 goats"] = deleting
    said = await talk.post("ana", GOATS)
    await runner.work_once(with_settings(talk.engine, job_lease_seconds=2), "derive")
    assert len(talk.engine.models.deriver.texts("read")) == 1
    assert await talk.known("ana") == []
    assert (await counts(talk, timeout=0)).failed == 0


async def test_the_time_left_grows_with_the_length_of_a_message(talk, graph):
    async def seconds_left():
        [row] = [it for it in await status.backlog(graph) if it["kind"] == "derive"]
        return row["seconds_left"]

    for said in ("I keep bees.", "I keep hens.", "I keep ducks."):
        await talk.post("ana", said)
    for _ in range(2):
        await runner.work_once(talk.engine, "derive")
    earlier = "j.finished_at - duration({seconds: 200})"
    await cypher(graph, f"MATCH (j:Job) SET j.finished_at = {earlier}")
    for_a_short_one = await seconds_left()
    assert 100 <= for_a_short_one <= 150
    await talk.post("ana", "I keep goats. " * 300)
    assert await seconds_left() > 20 * for_a_short_one


@pytest.mark.parametrize("ticks", range(1, 5))
async def test_waiting_for_the_models_never_swallows_a_stop(engine, ticks):
    async def job():
        await engine.loaded_models()
        await asyncio.sleep(5)

    task = asyncio.create_task(job())
    for _ in range(ticks):
        await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
