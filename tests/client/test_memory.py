import asyncio
import subprocess
import sys
from datetime import UTC, datetime

import pytest

import graphmem.client
from graphmem.client import Client, Conclusion, Lens, RefusalError, Venue
from graphmem.errors import InvalidInputError, UnavailableError

EXPORTS = """Answer Briefing Chain Citation Client CodeFile Conclusion Difference Edge Entry Event
Folder Forgotten Knower Lens Match Matches Memory Message RefusalError Selection Skill Topic
Venue"""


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
