"""The rings inside a workspace: private messages, projects and scopes."""

import pytest

WORDS = ("bees", "goats", "hens", "diary")


def found_in(reply):
    return [word for word in WORDS if word in reply.raise_for_status().text]


@pytest.fixture
async def room(thinking):
    watching = {"observe_others": True}
    body = {"id": "s", "peers": {"ana": watching, "ben": watching}, "scopes": ["all"]}
    await thinking.post("/sessions", json=body)


@pytest.mark.parametrize("mark", [{"private": True}, {"metadata": {"private": "true"}}])
async def test_a_private_message_is_its_authors_alone(room, say, thinking, mark):
    await say("ana", "I keep bees.")
    secret = await say("ana", "I keep a diary.", **mark)
    assert secret["private"] is True
    for number in range(18):
        await say("ben", f"Point {number}.")
    asked = {"query": "Does Ana keep a diary or bees?", "include_evidence": True}

    for reply in (
        await thinking.post("/search", json=asked),
        await thinking.post("/search", json=asked | {"filters": {"peer_perspective": "ben"}}),
        await thinking.post("/recall", json=asked),
        await thinking.post("/recall", json=asked | {"observer": "ben"}),
        await thinking.post("/chat", json=asked),
        await thinking.post("/peers/ben/chat", json=asked | {"session_id": "s"}),
        await thinking.get("/peers/ben/context", params={"target": "ana"}),
        await thinking.post("/peers/ana/representation", json={"scope": "all"}),
        await thinking.post("/peers/ana/representation", json={"scope": ["all"]}),
        await thinking.post(
            "/search", json=asked | {"scope": "all", "filters": {"peer_perspective": "ana"}}
        ),
        await thinking.get("/sessions/s/context", params={"summary": False, "peer_target": "ana"}),
        await thinking.get("/sessions/s/summaries", params={"peer_perspective": "ana"}),
    ):
        assert found_in(reply) == ["bees"], reply.request.url
    for reply in (
        await thinking.post("/peers/ana/search", json=asked),
        await thinking.get("/peers/ana/context"),
        await thinking.post("/sessions/s/messages/list"),
    ):
        assert found_in(reply) == ["bees", "diary"], reply.request.url


async def test_a_reply_does_not_draw_on_a_private_question(room, say, thinking, engine):
    await say("ana", "How long have you kept that diary?", private=True)
    await say("ben", "Five years!")
    [reply] = [it for it in engine.models.deriver.texts("read") if "Five years" in it]
    assert "diary" not in reply


async def test_an_outcome_does_not_confirm_a_guess_at_private_memory(room, say, thinking):
    await say("ana", "I keep a diary.", private=True)
    await thinking.get("/peers/ana/context")
    await thinking.post("/peers/ana/search", json={"query": "diary"})
    guess = await say("ben", "Ana keeps a diary.")
    assert (await thinking.get(f"/sessions/s/messages/{guess['id']}/outcome")).json()[
        "state"
    ] == "derived"


async def test_privacy_is_fixed_at_posting(say, thinking):
    shared, secret = await say("ana", "Hi."), await say("ana", "Psst.", private=True)
    for message, mark in ((shared, True), (secret, False)):
        path = f"/sessions/s/messages/{message['id']}"
        assert (await thinking.put(path, json={"metadata": {"private": mark}})).status_code == 422
    assert (await thinking.put(path, json={"metadata": {}})).json()["private"] is True


async def test_a_project_keeps_its_own_and_what_belongs_to_none(say, thinking):
    await thinking.post("/sessions", json={"id": "a", "metadata": {"venue": {"repo": "hive"}}})
    await say("ana", "I keep bees.", session="a")
    await say("ana", "I keep goats.", session="a", metadata={"venue": {"repo": "pen"}})
    await say("ana", "I keep hens.", session="b")
    hive, asked = {"venue": {"repo": "hive"}}, {"query": "What does Ana keep?"}

    for reply in (
        await thinking.post("/peers/ana/representation", json=hive),
        await thinking.post("/peers/ana/representation", json={"filters": hive}),
        await thinking.get("/peers/ana/context", params={"venue": '{"repo": "hive"}'}),
        await thinking.post("/search", json=asked | {"filters": hive}),
        await thinking.post("/recall", json=asked | hive),
        await thinking.post(
            "/conclusions/query",
            json=asked | hive | {"filters": {"observer": "ana", "observed": "ana"}},
        ),
        await thinking.post("/peers/ana/chat", json=asked | hive | {"include_evidence": True}),
    ):
        assert found_in(reply) == ["bees", "hens"], reply.request.url
    assert found_in(await thinking.get("/peers/ana/context")) == ["bees", "goats", "hens"]


async def test_a_scope_knows_its_sessions_while_they_are_in_it(say, thinking):
    await say("ana", "I keep bees.", session="a")
    await say("ana", "I keep goats.", session="b")
    assert (await thinking.post("/scopes", json={"id": "farm"})).status_code == 201
    added = await thinking.post("/scopes/farm/sessions", json={"session_ids": ["b", "nowhere"]})
    assert added.status_code == 404
    await thinking.post("/scopes/farm/sessions", json={"session_ids": ["a"]})
    await thinking.post("/sessions", json={"id": "c", "scopes": ["farm"]})
    await say("ana", "I keep hens.", session="c")
    farm, asked = {"scope": "farm"}, {"query": "What does Ana keep?", "include_evidence": True}

    for reply in (
        await thinking.post("/peers/ben/representation", json=farm | {"target": "ana"}),
        await thinking.post("/peers/ana/representation", json={"scope": ["farm"]}),
        await thinking.post("/search", json=asked | farm),
        await thinking.post("/chat", json=asked | farm),
        await thinking.get("/sessions/a/context", params=farm | {"peer_target": "ana"}),
    ):
        assert found_in(reply) == ["bees", "hens"], reply.request.url
    unseen = await thinking.post(
        "/peers/ben/representation", json={"scope": ["farm"], "target": "ana"}
    )
    assert found_in(unseen) == []
    status = (await thinking.get("/scopes/farm/status")).json()["backfill_status"]
    assert {name: it["docs_copied"] for name, it in status.items()} == {"a": 1}

    await thinking.delete("/scopes/farm/sessions/a")
    assert found_in(await thinking.post("/peers/ana/representation", json=farm)) == ["hens"]
    assert (await thinking.post("/search", json=asked | {"scope": "none"})).status_code == 404


async def test_scopes_are_listed_among_peers_only_on_request(room, thinking):
    async def ids(**body):
        return sorted(
            peer["id"] for peer in (await thinking.post("/peers/list", json=body)).json()["items"]
        )

    assert await ids() == ["ana", "ben"]
    assert await ids(kind="scope") == ["scope.all"]
    assert await ids(kind="all", filters={"id": {"ne": "ben"}}) == ["ana", "scope.all"]
    assert (await thinking.post("/sessions/s/peers", json={"scope.all": {}})).status_code == 422
