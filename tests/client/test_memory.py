import asyncio
import subprocess
import sys
from datetime import UTC, datetime

import pytest

import graphmem.client
from graphmem.client import AsyncClient, Client, Conclusion, Lens, NewMessage, RefusalError, Venue
from graphmem.errors import InvalidInputError, UnavailableError

EXPORTS = """Answer AsyncClient AsyncMemory Briefing Chain Citation Client CodeFile Conclusion
Context Difference Dream Edge Entry Event Folder Forgotten Knower Lens Match Matches Memory Message
NewMessage Outcome RefusalError Selection Skill Topic Venue"""


def test_the_exports_stay_and_load_no_model_library():
    assert graphmem.client.__all__ == EXPORTS.split()
    script = "import sys, graphmem.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"torch", "llama_cpp", "transformers", "sentence_transformers", "numpy", "neo4j"}
    assert "httpx" in loaded
    assert heavy.isdisjoint(loaded)


async def test_a_belief_is_recalled_proved_dated_and_forgotten(thinking_url, talk, drain):
    await talk.join("ana", "ben")
    client = Client(thinking_url)
    memory = client.memory(talk.workspace.id)
    march = datetime(2024, 3, 1, tzinfo=UTC)
    said = await asyncio.to_thread(memory.say, "room", "ana", "I keep bees.", created_at=march)
    await drain(talk.workspace)

    def read_and_forget():
        assert memory.wait(0)
        of_ben = memory.seen_by("ben")
        [belief] = [it for it in of_ben.recall("bees") if isinstance(it, Conclusion)]
        assert (belief.content, belief.since) == ("Ana keeps bees.", march)
        assert [it.quote for it in memory.chain(belief.id).edges] == ["I keep bees."]
        assert belief.id in [it.id for it in of_ben.chain_from(said.id).nodes]
        assert of_ben.ask("Does Ana keep bees?", about="ana").citations
        assert [it.content for it in memory.diff("ana", "ben").shared] == [belief.content]
        assert {it.peer_id for it in memory.who_knows("Ana keeps bees")} == {"ana", "ben"}
        assert of_ben.through(Lens(as_of=datetime(2024, 1, 1, tzinfo=UTC))).recall("bees") == []
        assert of_ben.through(Lens(shared_with=["cy"])).recall("bees") == []

        shop = Venue(repo="shop")
        memory.state("ana", "We decided to use pnpm.", venue=shop)
        assert "pnpm" in memory.through(Lens(venue=shop)).briefing("ana").text

        assert memory.forget_message("room", said.id, dry_run=True).conclusions == 2
        assert memory.forget_session("room").messages == 1
        with pytest.raises(RefusalError, match="no conclusion") as refused:
            memory.chain(belief.id)
        assert refused.value.status == 404
        assert memory.forget_peer("ben").peers == 1

    with client:
        await asyncio.to_thread(read_and_forget)


@pytest.mark.parametrize("message", ["", ".", "..", "a/b"])
def test_an_id_cannot_lead_to_another_route(message):
    with Client("http://127.0.0.1:1") as client, pytest.raises(InvalidInputError):
        client.memory("w").forget_message("s", message)


def test_a_server_that_is_down_is_explained():
    with (
        Client("http://127.0.0.1:1") as client,
        pytest.raises(UnavailableError, match="graphmem up"),
    ):
        client.memory("w").recall("bees")


async def test_the_async_client_has_batches_beliefs_context_dreams_and_outcomes(
    thinking_url, workspace, drain
):
    async with AsyncClient(thinking_url) as client:
        memory = client.memory(workspace.id)
        assert await memory.context_block("ana", "bees") == ""
        nods = [NewMessage("ben", f"{n}", metadata={"n": n}) for n in range(101)]
        posted = await memory.say_all("crowd", nods)
        assert [it.metadata["n"] for it in posted] == [*range(101)]
        await memory.forget_session("crowd")

        for _ in range(2):
            await memory.capture("room", "ana", "I keep bees.", "I keep goats.", turn="first")
        await memory.dream("ana")
        await drain(workspace)
        [belief] = await memory.seen_by("ana").beliefs()
        assert belief.content == "Ana keeps bees."
        assert await memory.beliefs(level="deductive") == []
        assert belief.content in await memory.context_block("ana", "hobbies", session="next")
        context = await memory.context("room", about="ana")
        prompt, _ = context.messages
        assert belief.content in context.peer_representation
        assert (await memory.outcome("room", prompt.id)).conclusion_ids == [belief.id]
        assert [it.observer_id for it in await memory.dreams()] == ["ana"]
        with pytest.raises(RefusalError):
            await memory.chain("none")
