import pytest


@pytest.fixture
def listed(thinking):
    async def by_name(**filters):
        reply = await thinking.post("/entities/list", json={"filters": filters})
        return {item["name"]: item for item in reply.json()["items"]}

    return by_name


async def test_entities_have_kinds_and_a_nickname_is_an_alias_of_its_peer(talk, thinking, listed):
    await talk.join("ana", "melanie")
    await talk.say("ana", "I enjoy pottery with my sister in Lisbon.")
    message = await talk.say("ana", "I sold a vase to Mel.")
    found = await listed()
    assert {name: item["kind"] for name, item in found.items()} == {
        "pottery": "topic",
        "Ana's sister": "person",
        "Lisbon": "place",
        "vase": "thing",
        "Melanie": "person",
    }
    melanie = found["Melanie"]
    [alias] = melanie["aliases"]
    assert (melanie["peer_id"], alias["name"], melanie["mentions"]) == ("melanie", "Mel", 2)
    assert await talk.known("ana", entity_ids=melanie["id"]) == ["Ana sold a vase to Mel."]

    assert (await thinking.delete(f"/entities/{alias['id']}/merge")).json()["peer_id"] is None
    again = await talk.say("ana", "I sold a bowl to Mel.")
    assert (await listed(kind="person")).keys() == {"Mel", "Ana's sister"}
    for said in (message, again):
        await talk.forget(said)
    assert (await listed()).keys() == {"pottery", "Ana's sister", "Lisbon"}


async def test_a_name_that_two_peers_have_is_tied_to_neither(talk, thinking, listed):
    for peer in ("sam-1", "sam-2"):
        await thinking.post("/peers", json={"id": peer, "metadata": {"name": "Sam"}})
    await talk.join("ana", "sam-1", "sam-2")
    await talk.say("ana", "I sold a vase to Sam.")
    assert (await listed())["Sam"]["peer_id"] is None


async def test_a_merge_joins_searches_and_can_be_undone(talk, thinking, listed):
    said = [await talk.say("ana", f"I adore {name}.") for name in ("Gotham", "NYC", "New York")]
    before = await listed()
    gotham, nyc, york = (before[name]["id"] for name in ("Gotham", "NYC", "New York"))

    async def merge(alias, into):
        return await thinking.post(f"/entities/{alias}/merge", json={"into": into})

    await merge(gotham, nyc)
    assert [it["name"] for it in (await merge(nyc, york)).json()["aliases"]] == ["Gotham", "NYC"]
    assert [(await merge(*pair)).status_code for pair in ((york, gotham), (nyc, gotham))] == [
        409
    ] * 2
    search = {"query": "Gotham", "without": ["meaning", "words", "conversation"]}
    assert len((await thinking.post("/search", json=search)).json()) == 3

    for alias in (nyc, gotham):
        await thinking.delete(f"/entities/{alias}/merge")
    assert await listed() == before
    await merge(gotham, york)
    await merge(nyc, york)
    await talk.forget(said[2])
    assert [(name, len(it["aliases"])) for name, it in (await listed()).items()] == [("Gotham", 1)]
