"""The stages beyond the two indexes: passages, entities, summaries and reranking."""

import random
from dataclasses import replace
from functools import partial

import pytest

from graphmem.db.graph import Transaction
from graphmem.domain.ids import new_id
from graphmem.domain.messages import NewMessage
from graphmem.domain.search import SearchQuery
from graphmem.engine import Engine
from graphmem.queue import jobs
from graphmem.recall.search import recall, search_messages
from graphmem.store.beliefs import conclusions
from graphmem.store.deletion import requests
from graphmem.store.messages import batches
from graphmem.store.search import entry_points
from graphmem.store.search.vectors import LAYOUT
from graphmem.store.tenancy import workspaces
from tests.support import filling
from tests.support.jobs import cypher
from tests.support.models import HashingEmbedder, OverlapReranker
from tests.support.talk import Talk

UNREAD = {"configuration": {"reasoning": {"enabled": False}}}
COUNT = "MATCH (n:%s {workspace: $uid}) WHERE n.%s IS NOT NULL RETURN count(n) AS count"


async def hits(talk, query, reader=None, **options):
    return await recall(talk.engine, talk.workspace.lens(reader), query, 100, **options)


async def counts(talk):
    queries = COUNT % ("Entity", "id"), COUNT % ("Passage", "session")
    return [
        (await cypher(talk.engine.graph, it, uid=talk.workspace.uid))[0]["count"] for it in queries
    ]


async def post_all(talk, texts, session="room"):
    batch = [NewMessage("ana", text, **UNREAD) for text in texts]
    return await batches.post(talk.engine.graph, talk.workspace, session, batch, new_id())


async def test_a_long_message_is_found_by_the_meaning_of_its_end(talk, drain):
    talk.engine.models = replace(talk.engine.models, embedder=HashingEmbedder(width=512))
    long = "The minutes list routine matters. " * 200 + "\n\nKayak paddles broke. " * 30
    await post_all(talk, [long, "Routine matters, and one kayak.", "Lunch at noon."])
    await drain(talk.workspace)
    found = await hits(talk, "kayak paddles", without=["words", "conversation"])
    assert found[0].item.content == long


async def test_a_reader_gets_its_few_messages_from_among_many(talk, drain, monkeypatch):
    monkeypatch.setattr(entry_points, "BREADTHS", (5,))
    monkeypatch.setattr(entry_points, "_WIDEST", 5)
    monkeypatch.setattr(entry_points, "_LAST_BREADTH", 5)
    await post_all(talk, ["Bees, bees."] * 19)
    await talk.join("ben")
    own = await post_all(talk, ["The old shed by the gate has bees in its roof.", "Lunch at noon."])
    await drain(talk.workspace)
    found = await hits(talk, "bees", "ben", without=["conversation"])
    assert [hit.item.id for hit in found] == [message.id for message in own]
    found = await hits(talk, "bees", "ben", without=["conversation", "meaning"])
    assert [hit.item.id for hit in found] == [own[0].id]


async def test_a_word_is_as_rare_as_it_is_in_its_own_workspace(talk, graph):
    *_, rare = await post_all(talk, ["Red oboes.", "Old oboes.", "Big oboes.", "One lute."])
    other, _ = await workspaces.ensure(graph, talk.workspace.organization, new_id())
    await post_all(Talk(talk.engine, other), ["One lute."] * 100)
    search_query = SearchQuery("oboes lute", talk.workspace.lens(), None)
    assert await graph.reading(lambda tx: entry_points.find(tx, search_query, "messages", 1)) == [
        rare.id
    ]


@pytest.mark.parametrize("kind", ["messages", "observations"])
async def test_the_vector_indexes_rounding_does_not_choose_the_nearest(graph, workspace, kind):
    await filling.fill(graph, workspace, "made-up", 0, filling.SESSION_LENGTH)
    chance = random.Random(0)
    for _ in range(20):
        vector = [chance.gauss() for _ in range(filling.WIDTH)]
        search_query = SearchQuery("", workspace.lens(), None, "made-up", vector)
        wanted = {"search_query": search_query, "kind": kind, "limit": 20}
        exact, _ = await graph.reading(partial(entry_points.one_by_one, **wanted))
        assert await graph.reading(partial(entry_points.find, **wanted)) == exact


async def test_a_reader_of_a_third_gets_its_nearest_from_one_search(graph, workspace, monkeypatch):
    await filling.fill(graph, workspace, "made-up", 0, 3 * filling.SESSION_LENGTH)
    chance, breadths, run_text = random.Random(0), [], Transaction.run_text
    vector = [chance.gauss() for _ in range(filling.WIDTH)]
    search_query = SearchQuery("likes", workspace.lens("agent0"), None, "made-up", vector)
    wanted = {"search_query": search_query, "kind": "observations", "limit": 50}
    nearest, _ = await graph.reading(partial(entry_points.one_by_one, **wanted))

    def noted(tx, text, parameters):
        breadths.extend([parameters["breadth"]] * ("VECTOR INDEX" in text))
        return run_text(tx, text, parameters)

    monkeypatch.setattr(Transaction, "run_text", noted)
    worded = entry_points.Searched(depth=200)
    assert await graph.reading(partial(entry_points.find, **wanted, worded=worded)) == nearest[:50]
    assert breadths == [300]


@pytest.mark.parametrize("kind", ["messages", "observations"])
async def test_one_by_one_compares_all_that_a_lens_shows_and_no_more(talk, kind):
    await talk.join("ana", "ben")
    await talk.say("ana", "I keep bees.")
    await talk.say("ana", "I sell bees.", session="apart")
    whole = talk.workspace.lens()

    async def compared(lens):
        search = partial(
            entry_points.one_by_one, search_query=SearchQuery("bees", lens, None), kind=kind
        )
        ids, read_all = await talk.engine.graph.reading(partial(search, limit=5))
        assert read_all
        return set(ids)

    heard, apart = (
        await compared(replace(whole, reader="ben")),
        await compared(whole.held_to("apart")),
    )
    assert (len(heard), len(apart)) == (1, 1)
    assert heard ^ apart == await compared(whole)


async def test_a_search_by_words_tells_how_deep_it_had_to_go(talk):
    await talk.join("ana", "ben")
    for word in ("bees", "queen bees", "three queen bees"):
        await talk.say("ana", f"I keep {word}.", session="room" if word != "bees" else "apart")

    async def depth(reader, limit):
        search_query = SearchQuery("bees", talk.workspace.lens(reader), None)
        search = partial(
            entry_points.by_words, search_query=search_query, kind="observations", limit=limit
        )
        return (await talk.engine.graph.reading(search)).depth

    assert [await depth("ana", 2), await depth("ben", 2), await depth("ben", 3)] == [2, 3, None]


async def test_exact_text_is_found_by_its_words_alone(engine, workspace):
    talk = Talk(Engine(engine.graph, engine.settings), workspace)
    wanted = {
        "コーヒー": "毎朝コーヒーを飲みます。",
        "京都": "去年は京都に住んでいた。",
        "app.py": "It is in src/api/app.py, I think.",
        "config_loader": "See lib/config_loader.rs for that.",
        "v2.14.1": "We shipped v2.14.1 at last.",
    }
    await post_all(talk, [*wanted.values(), "都市の東京と南京。", "Is the app in v2 or 14?"])
    for query, text in wanted.items():
        found = await search_messages(talk.engine, workspace, workspace.lens(), query, {}, 1)
        assert found[0][0].content == text, query


async def test_a_summary_leads_only_to_messages_that_the_reader_witnessed(talk, drain):
    early = await post_all(talk, [f"I buried {n} coins in Zanzibar." for n in range(19)])
    await talk.join("ben")
    await post_all(talk, ["Lunch at noon."])
    await drain(talk.workspace)

    async def entered(reader, *without):
        search_query = SearchQuery(
            "coins", talk.workspace.lens(reader), None, without=frozenset(without)
        )
        return set(
            await talk.engine.graph.reading(lambda tx: entry_points.indirect(tx, search_query))
        )

    ids = {message.id for message in early}
    assert await entered("ana") & ids
    assert not await entered("ben") & ids
    assert not await entered("ana", "summaries")


async def test_the_reranker_reorders_and_its_part_is_explained(talk, drain):
    class Contrary(OverlapReranker):
        async def relevance(self, pairs, urgency):
            return [99 * ("wasps" in text) for _, text in pairs]

    talk.engine.models = replace(talk.engine.models, reranker=Contrary())
    await post_all(talk, ["I keep bees.", "I keep wasps."])
    await drain(talk.workspace)
    best = (await hits(talk, "keep bees"))[0]
    assert best.item.content == "I keep wasps."
    assert sum(best.reasons.values()) == pytest.approx(best.score)
    assert (await hits(talk, "keep bees", without=["rerank"]))[0].item.content == "I keep bees."


async def test_the_reranker_lifts_the_turn_beside_its_favourite(talk, drain):
    class Single(OverlapReranker):
        async def relevance(self, pairs, urgency):
            return [10 * ("wasps" in text) for _, text in pairs]

    talk.engine.models = replace(talk.engine.models, reranker=Single())
    await post_all(talk, ["I keep wasps.", "I keep hens.", "I keep goats."])
    await drain(talk.workspace)

    async def gains(**options):
        found = await hits(talk, "keep", **options)
        return {hit.item.content[7:-1]: hit.reasons.get("rerank", 0) for hit in found}

    lifted = await gains()
    assert lifted["wasps"] > lifted["hens"] > lifted["goats"] == 0
    assert (await gains(without=["conversation"]))["hens"] == 0


async def test_entities_and_passages_go_with_the_last_thing_that_had_them(talk, drain):
    await talk.say("ana", "I sail to Bergen.")
    await post_all(talk, ["Is it far from Bergen to Tromso? " * 60], session="other")
    await drain(talk.workspace)
    entities, parts = await counts(talk)
    assert (entities, parts > 1) == (2, True)
    await requests.delete_session(talk.engine.graph, talk.workspace, "other")
    await drain(talk.workspace)
    assert await counts(talk) == [1, 0]
    unlink = "MATCH (:Message {workspace: $uid, session: 'room', seq: 1})-[r:MENTIONS]->() DELETE r"
    await cypher(talk.engine.graph, unlink, uid=talk.workspace.uid)
    await conclusions.delete(talk.engine.graph, talk.workspace, (await talk.beliefs())[0].id)
    assert await counts(talk) == [0, 0]


@pytest.mark.alone
async def test_what_was_stored_before_entities_and_passages_gains_them(talk, drain):
    graph, uid = talk.engine.graph, talk.workspace.uid
    await post_all(talk, ["Is it far from Bergen to Tromso? " * 60])
    await drain(talk.workspace)
    indexed = await counts(talk)
    as_before = """
        MATCH (m:Message {workspace: $uid, session: 'room', seq: 1})-[:MENTIONS|PART_OF]-(n)
        REMOVE m.layout DETACH DELETE n
    """
    await cypher(graph, as_before, uid=uid)
    assert await counts(talk) == [0, 0]
    await cypher(
        graph, "MERGE (n:VectorCache {name: 'embeddings'}) SET n.model = 'm', n.layout = null"
    )
    adopting = {"model": "m", "layout": LAYOUT}
    assert {"workspace": uid} in await graph.write("vectors.adopt_model", **adopting)
    assert await graph.write("vectors.adopt_model", **adopting) == []
    await cypher(graph, "MATCH (n:VectorCache) DELETE n")
    await graph.writing(lambda tx: jobs.add(tx, [jobs.new("reembed", uid)]))
    await drain(talk.workspace)
    assert await counts(talk) == indexed
