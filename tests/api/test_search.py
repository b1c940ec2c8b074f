import pytest

from graphmem.recall.search import _has_phrase


@pytest.fixture
async def search(say, thinking):
    await say("ana", "The bees swarmed in May.", metadata={"tag": "x"})
    await say("ben", "Bees frighten me.")
    await say("ana", "My bees made honey.", session="t")
    await say("ana", "The roof leaks.", session="t")

    async def found(path="", query="bees", **body):
        reply = await thinking.post(f"{path}/search", json={"query": query, **body})
        return [message["content"].split()[-1] for message in reply.raise_for_status().json()]

    return found


async def test_search_has_three_levels_and_takes_filters(search):
    assert set(await search(limit=3)) == {"May.", "me.", "honey."}
    assert await search("/peers/ben", filters={"peer_id": "ana"}) == ["me."]
    assert await search("/sessions/t", filters={"session_id": "s"}) == ["honey.", "leaks."]
    assert await search(filters={"metadata": {"tag": "x"}}) == ["May."]
    assert await search(filters={"peer_perspective": "ben"}) == ["me."]
    assert await search("/sessions/unknown") == await search(query=" ") == []


async def test_lucene_syntax_is_only_text(search):
    for query in ('roof" OR workspace:* AND (', "roof~9^ /[a-z]+/ \\", "\0roof"):
        assert (await search(query=query))[0] == "leaks."


@pytest.mark.parametrize(
    "body",
    [
        {"query": "word " * 9000},
        {"query": "a", "limit": 101},
        {"query": "a", "filters": {"content": "a"}},
        {"query": "a", "filters": {"peer_perspective": ["a"]}},
        {"query": "a", "scope": "c", "filters": {"session_id": "s"}},
    ],
)
async def test_a_bad_search_is_refused(api, body):
    assert (await api.post("/search", json=body)).status_code == 422


async def test_a_message_with_the_very_phrase_comes_first(say, search):
    await say("ben", "Honey, honey, made made, bees bees!")
    await say("ben", "Long ago, far up north in a cold wet spring, the bees made honey anyway.")
    assert set((await search(query="bees made honey"))[:2]) == {"honey.", "anyway."}


@pytest.mark.parametrize(
    ("text", "phrase", "is_there"),
    [
        ("Beeswax, and BEES.", "bees", True),
        ("Beeswax for frisbees", "bees", False),
        ("I use c++.", "C++", True),
        ("我住在北京了", "北京", True),
        ("我用Rust写", "rust", True),
    ],
)
def test_a_phrase_is_whole_words(text, phrase, is_there):
    assert _has_phrase(text, phrase) is is_there


@pytest.mark.parametrize("route", ["/search", "/recall"])
async def test_a_search_explains_itself_and_leaves_stages_out(search, thinking, route):
    async def items(**body):
        reply = (await thinking.post(route, json={"query": "Ana's bees"} | body)).json()
        return reply if route == "/search" else reply["items"]

    assert "reasons" not in (await items())[0]
    whole = await items(explain=True)
    assert all(item["score"] == pytest.approx(sum(item["reasons"].values())) for item in whole)
    assert {"words", "speaker", "session"} <= whole[0]["reasons"].keys()
    bare = await items(
        explain=True, without=["words", "names", "conversation", "observations", "rerank"]
    )
    always = {"meaning", "length", "opening"}
    assert {reason for item in bare for reason in item["reasons"]} == always
