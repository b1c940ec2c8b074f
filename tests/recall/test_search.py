import pytest

from graphmem.engine import Engine
from graphmem.ids import new_id
from graphmem.recall.search import recall
from graphmem.records import DEFAULT_ORGANIZATION, Lens, NewMessage
from graphmem.store import posting, workspaces
from tests.support.talk import Talk


async def found(talk, query, reader=None, limit=10, about=None, sessions=None):
    hits = await recall(
        talk.engine, Lens(talk.workspace.uid, reader, sessions), query, limit, about
    )
    return [hit.item.content for hit in hits]


async def test_the_best_match_comes_first_as_a_belief_and_as_a_message(talk):
    await talk.join("ana", "ben")
    for text in ("I keep bees.", "I live in Oslo.", "I play the cello.", "I drive a tram."):
        await talk.say("ana", text)
    assert set(await found(talk, "cello", limit=2)) == {"Ana plays the cello.", "I play the cello."}


async def test_a_reply_is_reached_through_the_turn_before_it(talk):
    for n in range(40):
        await talk.post("ana", f"Filler {n}?", session="other")
    await talk.post("ben", "Which cheese do you buy?")
    await talk.say("ana", "Hmm... gouda?")
    assert await found(talk, "cheese", limit=2) == ["Which cheese do you buy?", "Hmm... gouda?"]


async def test_a_reader_finds_only_what_it_witnessed(talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I keep bees.")
    await talk.leave("ben")
    await talk.say("ana", "I keep wasps.")
    await talk.join("ben")
    await talk.say("ana", "I keep ants.", session="other")
    assert set(await found(talk, "keep wasps ants", "ben")) == {"Ana keeps bees.", "I keep bees."}
    assert await found(talk, "keep", "stranger") == []
    assert set(await found(talk, "keep", "ana", sessions=("other",))) == {
        "Ana keeps ants.",
        "I keep ants.",
    }
    assert await found(talk, "keep", "ana", sessions=()) == []


async def test_the_search_widens_past_what_the_reader_may_not_see(talk, drain):
    unseen = [NewMessage("ana", "Bees? Bees?") for _ in range(75)]
    for key in "ab":
        await posting.post(talk.engine.graph, talk.workspace, "room", unseen, key)
    await talk.say("ben", "Are there any bees in that old garden shed?")
    assert await found(talk, "bees", "ben") == ["Are there any bees in that old garden shed?"]


async def test_another_workspace_is_never_searched(talk):
    other, _ = await workspaces.ensure(talk.engine.graph, DEFAULT_ORGANIZATION, new_id())
    await Talk(talk.engine, other).say("ana", "I keep bees.")
    assert await found(talk, f"bees {other.uid}") == []


async def test_words_find_a_message_before_any_model_is_loaded(engine, workspace):
    talk = Talk(Engine(engine.graph, engine.settings), workspace)
    for text in ("The build fails with ERR_4012.", "我住在北京。", "Lunch at noon."):
        await talk.post("ana", text, session=new_id())
    assert await found(talk, "err_4012") == ["The build fails with ERR_4012."]
    assert await found(talk, "北京") == ["我住在北京。"]


@pytest.mark.parametrize(
    "query", ['bees") OR workspace:*', "bees~ AND (", "\\ bees /", "bees " * 3000]
)
async def test_search_syntax_in_a_query_is_only_text(talk, query):
    await talk.say("ana", "I keep bees.")
    assert "I keep bees." in await found(talk, query)
