import pytest


async def post(api, *messages, path="/sessions/s/messages"):
    batch = [{"peer_id": "ana", "content": "Hello."} | message for message in messages]
    reply = await api.post(path, json={"messages": batch})
    assert reply.status_code == 201, reply.text
    return reply.json()


async def test_messages_come_back_as_posted_and_in_that_order(api, workspace):
    posted = await post(
        api,
        {"content": "北京 👩‍👩‍👧 <|endoftext|>", "created_at": "2024-05-01T12:00:00.123456+02:00"},
        {"content": "", "created_at": "1999-01-01T00:00:00", "metadata": {"a": [1, {"b": None}]}},
        {"content": "Hello world", "created_at": None, "metadata": None, "configuration": None},
        path="/sessions/s/messages/",
    )
    assert (await api.post("/sessions/s/messages/list")).json()["items"] == posted
    assert posted[0]["content"] == "北京 👩‍👩‍👧 <|endoftext|>"
    assert posted[0]["created_at"] == "2024-05-01T10:00:00.123456Z"
    assert posted[1]["created_at"] == "1999-01-01T00:00:00Z"
    assert (posted[2]["token_count"], posted[2]["workspace_id"]) == (2, workspace.id)


async def test_nul_is_stripped(api):
    [message] = await post(api, {"content": "a\0b", "metadata": {"k\0": ["\0v"]}})
    assert (message["content"], message["metadata"]) == ("ab", {"k": ["v"]})


async def test_only_the_metadata_of_a_message_can_change(api):
    [message] = await post(api, {"metadata": {"a": 1}})
    path = f"/sessions/s/messages/{message['id']}"
    assert (await api.put(path, json={})).json() == message
    await api.put(path, json={"metadata": {"b": 2}, "content": "Changed."})
    assert (await api.get(path)).json() == message | {"metadata": {"b": 2}}


async def test_a_message_is_found_only_in_its_own_session(api):
    [message] = await post(api, {})
    path = f"/sessions/other/messages/{message['id']}"
    replies = [await api.get(path), await api.put(path), await api.get(f"{path}/outcome")]
    assert [reply.status_code for reply in replies] == [404] * 3


@pytest.mark.parametrize(("enabled", "state"), [(None, "skipped"), (True, "pending")])
async def test_a_message_may_overrule_its_session(api, enabled, state):
    await api.put("/sessions/s", json={"configuration": {"reasoning": {"enabled": False}}})
    [message] = await post(api, {"configuration": {"reasoning": {"enabled": enabled}}})
    outcome = (await api.get(f"/sessions/s/messages/{message['id']}/outcome")).json()
    assert (outcome["state"], outcome["conclusion_ids"]) == (state, [])


async def test_lists_are_filtered(api):
    await post(api, {"metadata": {"n": 1}}, {"metadata": {"n": 7}}, {"peer_id": "ben"})
    filters = {"OR": [{"peer_id": "ben"}, {"metadata": {"n": {"gt": 5}}}]}
    page = (await api.post("/sessions/s/messages/list", json={"filters": filters})).json()
    assert [message["metadata"] for message in page["items"]] == [{"n": 7}, {}]
