"""Relations between entities are seen, ended and forgotten with their observations."""

import pytest

from graphmem.domain.relations import Link
from graphmem.dream.relations import role_in
from tests.support.house import ago
from tests.support.jobs import cypher

MARRIED, HOME = "Tom Reed is Ana's husband.", "Ana lives in Leeds."


@pytest.fixture
async def told(house, engine, script):
    script |= {"married": MARRIED, "moved": "Ana has moved to Porto."}
    engine.models.deriver.links = {
        MARRIED: {"from": "Ana", "link": "has partner", "to": "Tom Reed", "role": "husband"},
        HOME: {"from": "Ana", "link": "lives in", "to": "Leeds"},
        "to Porto": {"from": "Ana", "link": "dislikes", "to": "Porto"},
    }
    said = await house.say(
        "quiet", "I married Tom Reed, so he is Ana's husband.", created_at=ago(9)
    )
    await house.say("quiet", "I live in Leeds.", created_at=ago(8))
    await house.dream()
    return said


async def relations(house, observer="bot", **lens):
    found = await house.call("POST", "/entities/relations", {"observer": observer, **lens})
    return {
        (it["source"]["peer_id"], it["type"], it["target"]["name"], it["target"]["kind"])
        for it in found
    }


async def test_a_relation_is_typed_checked_dated_and_seen_through_the_lens(house, told, engine):
    married, home = (
        ("ana", "has partner", "Tom Reed", "person"),
        ("ana", "lives in", "Leeds", "place"),
    )
    assert await relations(house) == {married, home}
    assert await relations(house, "ben") == await relations(house, peer_id="ben") == set()
    await house.say("quiet", "I have moved to Porto.")
    await house.dream()
    assert await relations(house) == {married}
    assert await relations(house, as_of=ago(5)) == {married, home}
    assert await relations(house, include_ended=True) == {married, home}
    assert len(engine.models.deriver.texts("connect")) == 3


async def test_a_question_about_a_relative_gets_the_name_until_it_is_forgotten(
    house, told, engine, graph, workspace
):
    async def asked(query):
        await house.call("POST", "/peers/ana/chat", {"query": query})
        return engine.models.deriver.texts("plan")[-1]

    assert await asked("What does my husband do?") == "What does my husband Tom Reed do?"
    assert "Tom" not in await asked("What does my friend's husband do?")
    await house.call("DELETE", f"/sessions/quiet/messages/{told['id']}")
    assert "Tom" not in await asked("What does my husband do?")
    everything = """
        MATCH (n:Entity|Observation {workspace: $uid})
        RETURN n, [(n)-[r]->() | properties(r)] AS edges
    """
    assert "reed" not in str(await cypher(graph, everything, uid=workspace.uid)).lower()


async def test_a_relative_and_their_name_are_one_for_a_reader_who_knows_it(
    house, told, engine, script
):
    script["teaches"] = "Ana's husband works at Westfield College."
    link = {"from": "Ana's husband", "link": "works at", "to": "Westfield College"}
    engine.models.deriver.links["Westfield"] = link
    await house.say("quiet", "Ana's husband teaches: he works at Westfield College.")
    await house.dream()

    async def workers():
        found = await house.call("POST", "/entities/relations", {"observer": "bot"})
        return [it["source"]["name"] for it in found if it["type"] == "works at"]

    assert await workers() == ["Tom Reed"]
    await house.call("DELETE", f"/sessions/quiet/messages/{told['id']}")
    assert await workers() == ["Ana's husband"]


@pytest.fixture
async def in_laws(house, told, engine, script):
    facts = {
        "has a sister": "Tom Reed has a sister called Ida Holm.",
        "works at Norvik": "Ida Holm works at Norvik Marine.",
        "builds ferries": "Norvik Marine builds ferries.",
    }
    script |= facts
    engine.models.deriver.replies["relate"] = {"old note": "still true", "how": None, "why": ""}
    engine.models.deriver.links |= {
        "has a sister": {
            "from": "Tom Reed",
            "link": "has sibling",
            "to": "Ida Holm",
            "role": "sister",
        },
        "works at": {"from": "Ida Holm", "link": "works at", "to": "Norvik Marine"},
    }
    said = [await house.say("quiet", it) for it in facts.values()]
    await house.dream()
    return said


async def test_recall_walks_a_chain_of_relations_that_its_reader_believes(house, in_laws):
    async def recalled(*without):
        asked = {"query": "What about my husband's sister?", "observer": "bot", "target": "ana"}
        body = asked | {"without": ["meaning", "conversation", *without], "limit": 20}
        return " ".join(
            it["content"] for it in (await house.call("POST", "/recall", body))["items"]
        )

    assert "builds ferries" in await recalled()
    assert "Norvik" not in await recalled("graph")
    await house.call("DELETE", f"/sessions/quiet/messages/{in_laws[1]['id']}")
    assert "builds ferries" not in await recalled()


@pytest.mark.parametrize(
    ("note", "link", "role"),
    [
        ("Ana's best friend Tom moved.", Link("Ana", "has friend", "Tom", "best"), "best friend"),
        ("Ana's cat named Tom purrs.", Link("Ana", "has pet", "Tom", "cat"), "cat"),
        ("Ana's son Tom's bike broke.", Link("Ana", "has child", "Tom", "son"), "son"),
        ("Tom is Ana's dad.", Link("Ana", "has parent", "Tom", "dad"), "dad"),
        ("Ana's watch is Tom's Omega.", Link("Ana", "has relative", "Tom", "watch"), ""),
        ("Ana rang Tom.", Link("Ana", "has friend", "Tom", "friend"), ""),
    ],
)
def test_a_role_is_the_notes_own_whole_phrase(note, link, role):
    assert role_in(note, link) == role
