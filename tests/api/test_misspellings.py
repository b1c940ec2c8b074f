"""A name that would be passed over is refused, where that could delete or publish something."""

import pytest

SAID = {"peer_id": "ana", "content": "I keep bees."}


async def refusal(house, method, path, body=None, **query):
    reply = await house.http.request(method, path, json=body, params=query)
    assert reply.status_code == 422
    return reply.text


@pytest.mark.parametrize("name", ["dryrun", "dry-run", "dryRun", "dry_rum", "preview"])
async def test_a_misspelt_dry_run_deletes_nothing(house, name):
    said = await house.say("quiet", "I keep bees.")
    for path in f"/sessions/quiet/messages/{said['id']}", "/peers/ana", "/sessions/quiet":
        assert "dry_run" in await refusal(house, "DELETE", path, **{name: "true"})
        assert "dry_run" in await refusal(house, "DELETE", path, {name: True})
    assert len(await house.beliefs()) == 1


async def test_a_dry_run_where_there_is_none_changes_nothing(house):
    await house.say("quiet", "I keep bees.")
    path = f"/conclusions/{(await house.belief('bees'))['id']}"
    for method, route in ("DELETE", path), ("POST", f"{path}/reject"):
        await refusal(house, method, route, dry_run="true")
        await refusal(house, method, route, {"dry_run": True})
    assert len(await house.beliefs()) == 1


@pytest.mark.parametrize(
    "mark",
    [
        {"privat": True},
        {"is_private": True},
        {"metadata": {"Private": True}},
        {"metadata": {"private": "yes"}},
    ],
)
async def test_a_misspelt_private_publishes_nothing(house, mark):
    batch = {"messages": [SAID | mark]}
    assert "private" in await refusal(house, "POST", "/sessions/quiet/messages", batch)
    assert (await house.call("POST", "/sessions/quiet/messages/list"))["total"] == 0


async def test_other_unknown_fields_and_metadata_pass(house):
    own = {"private_id": 7, "primate": "lemur"}
    assert (await house.say("quiet", "Hi.", colour="red", metadata=own))["metadata"] == own


async def test_a_preview_takes_no_field_that_it_would_ignore(house):
    wanted = {"peer_id": "ana", "topic": "health"}
    assert "'topic' is not known" in await refusal(house, "POST", "/forgetting/preview", wanted)


async def test_a_misspelt_lens_option_does_not_widen_a_read(house):
    assert "'as_of'" in await refusal(house, "POST", "/recall", {"query": "a", "asOf": "2020"})
    assert "'profile'" in await refusal(house, "GET", "/peers/ana/card", profil="coding")


@pytest.mark.parametrize(
    "field", [{"metadata": "{private: true}"}, {"created_at": "soon"}, {"privat": "true"}]
)
async def test_an_upload_with_a_field_that_cannot_be_read_stores_nothing(house, field):
    form = {"files": {"file": ("a.txt", b"I keep bees.")}, "data": {"peer_id": "ana"} | field}
    assert (await house.http.post("/sessions/quiet/messages/upload", **form)).status_code == 422
    assert (await house.call("POST", "/sessions/quiet/messages/list"))["total"] == 0


async def test_a_stated_conclusion_keeps_its_metadata(house):
    stated = {"content": "Ana keeps bees.", "observer_id": "bot", "observed_id": "ana"}
    given = {"conclusions": [stated | {"metadata": {"from": "crm", "password": "hunter22"}}]}
    await house.call("POST", "/conclusions", given)
    assert (await house.belief("bees"))["metadata"] == {"from": "crm", "password": "[REDACTED]"}
    secret = {"conclusions": [stated | {"metadata": {"private": True}}]}
    await refusal(house, "POST", "/conclusions", secret)
