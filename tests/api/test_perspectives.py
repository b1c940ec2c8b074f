"""Time and perspective on each read, the diff, who-knows, and chat about what others believe."""

import pytest

from graphmem.answer.replies import NOT_KNOWN
from tests.support.talk import day


@pytest.fixture
async def story(talk, thinking):
    talk.workspace.configuration["summary"] = {"messages_per_short_summary": 2}
    await talk.join("ana", "ben", "cy")
    await talk.post("ana", "I live in Oslo.", at=day(0))
    await talk.say("ana", "I keep bees.", at=day(0))
    await talk.leave("cy")
    await talk.post("ana", "I moved to Porto.", at=day(10))
    await talk.say("ana", "I start the database migration soon.", at=day(11))


@pytest.mark.parametrize("lens", [{"as_of": day(5).isoformat()}, {"shared_with": ["cy"]}, {}])
async def test_every_read_takes_a_time_and_a_shared_view(story, thinking, lens):
    asked, about = {"query": "Where does Ana live?"}, {"target": "ana"}
    pair = {"observer_id": "ben", "observed_id": "ana"}
    beliefs = [
        await thinking.get("/peers/ben/card", params=about | lens),
        await thinking.get("/peers/ben/context", params=about | lens),
        await thinking.get("/sessions/room/summaries", params=lens),
    ]
    messages = [
        await thinking.get(
            "/sessions/room/context", params={"peer_target": "ana", "summary": False} | lens
        )
    ]
    for options, filters in ((lens, {}), ({}, lens)):
        beliefs += [
            await thinking.post(
                "/peers/ben/representation", json=about | options | {"filters": filters}
            ),
            await thinking.post("/peers/ben/chat", json=asked | options | {"filters": filters}),
            await thinking.post("/chat", json=asked | options | {"filters": filters}),
            await thinking.post("/conclusions/list", json=options | {"filters": pair | filters}),
            await thinking.post(
                "/conclusions/query", json=asked | options | {"filters": pair | filters}
            ),
        ]
        messages += [
            await thinking.post(path, json=asked | options | {"filters": filters})
            for path in ("/recall", "/search", "/sessions/room/messages/list")
        ]
    for reply in beliefs + messages:
        assert ("Porto" in reply.raise_for_status().text) == (not lens), reply.url
        assert ("Oslo" in reply.text) == (bool(lens) or reply in messages), reply.url


async def test_the_diff_pairs_a_stale_belief_with_what_replaced_it(story, thinking):
    found = (await thinking.post("/perspectives/diff", json={"a": "ben", "b": "cy"})).json()
    assert [[it["content"] for it in found[name]] for name in ("only_b", "shared")] == [
        ["Ana lives in Oslo."],
        ["Ana keeps bees."],
    ]
    assert found["conflicting"] == [{"a": found["only_a"][1], "b": found["only_b"][0]}]
    then = {"a": "ben", "b": "cy", "as_of": day(5).isoformat(), "target": "ana"}
    totals = (await thinking.post("/perspectives/diff", json=then)).json()["totals"]
    assert totals == {"only_a": 0, "only_b": 0, "shared": 2, "conflicting": 0}
    assert (
        await thinking.post("/perspectives/diff", json={"a": "ben", "b": "no"})
    ).status_code == 404


async def test_who_knows_names_those_who_heard_it_and_no_later_news(story, thinking, talk):
    await talk.say("ana", "I own a yacht.", private=True)
    for query, peers in {
        "the migration": ["ana", "ben"],
        "Ana keeps bees": ["ana", "ben", "cy"],
        "Where does Ana live?": ["ana", "ben"],
        "Ana lives in Oslo": ["cy"],
        "Ben keeps bees": [],
        "the yacht": [],
    }.items():
        found = (await thinking.post("/perspectives/who-knows", json={"query": query})).json()
        assert [it["peer_id"] for it in found["peers"]] == peers, query
        assert all(it["evidence"] and it["since"] for it in found["peers"])


async def test_chat_answers_from_the_asked_peers_view(story, talk):
    for asker, question, opening in [
        ("ana", "Does Ben know about the migration?", "Yes. Ben heard this on 19 May 2023"),
        ("ana", "Does Cy know about the migration?", "No. Cy was not there"),
        ("ana", "Does Cy know that Ana moved?", "No."),
        ("ana", "Who knows about the migration?", "Ana and Ben heard"),
        ("cy", "Does Ben know about the migration?", NOT_KNOWN),
        ("cy", "Where does Ana live?", "Ana lives in Oslo."),
        ("ben", "Where does Cy think Ana lives?", "Ana lives in Oslo. That is as far as Cy knows."),
        (None, "Where does Ben think Cy believes Ana lives?", "Ana lives in Oslo. That goes by"),
        ("cy", "Where does Ben think Ana lives?", "Ana lives in Oslo."),
        (
            "ben",
            "Where did Ana live in Oslo before?",
            'Ana said: "I live in Oslo." (true until 18 May',
        ),
    ]:
        answer = await talk.ask(asker, question, level="minimal")
        assert answer.content.startswith(opening), question
    overview = (await talk.ask("ana", "What does Ana think Cy believes?")).content
    assert ("Oslo" in overview, "bees" in overview, "Porto" in overview) == (True, True, False)
    assert "Oslo" not in (await talk.ask("ben", "What do you know about Ana?")).content


async def test_one_who_only_listens_is_not_told_what_is_outdated(talk):
    await talk.join("bot", observe_others=False)
    await talk.say("ana", "I live in Oslo.", at=day(0))
    await talk.say("ana", "I moved to Porto.", at=day(1))
    answer = await talk.ask("bot", "Where does Ana live?", level="minimal")
    assert answer.content == 'Ana said: "I moved to Porto."'


async def test_a_thing_is_where_each_peer_last_heard_it_was_put(talk):
    await talk.join("ana", "ben")
    await talk.post("ana", "The spare key is in the drawer.")
    await talk.leave("ben")
    await talk.say("ana", "I put the spare key under the mat.")
    for asker, question, expected in [
        ("ana", "Where is the spare key?", "The spare key is under the mat."),
        ("ben", "Where is the spare key?", "The spare key is in the drawer."),
        ("ana", "Where will Ben look for the spare key? Answer briefly.", "the drawer"),
        ("ana", "Where was the spare key at first?", "The spare key was in the drawer."),
    ]:
        assert (await talk.ask(asker, question)).content == expected


async def test_the_representation_and_chat_show_a_contradiction(talk, thinking):
    await talk.say("ana", "I was born in Oslo.", at=day(0))
    await talk.say("ana", "I was born in Porto.", at=day(1))
    both = "These conflict: “Ana was born in Oslo.” and “Ana was born in Porto.”"
    drawn = (await thinking.post("/peers/ana/representation")).json()["representation"]
    assert drawn.endswith(f"## Contradictions\n\n[2023-05-09 14:00:00] {both}")
    answer = await talk.ask("ana", "Where was Ana born?")
    assert answer.content.endswith(both)
    assert answer.citations[-1].quote == both
