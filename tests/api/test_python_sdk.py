"""Honcho's own Python SDK, unmodified, which validates every reply: each method, sync and async."""

import asyncio
import inspect
from functools import partial

import honcho
import pytest
from honcho import ConflictError, Honcho, NotFoundError, Peer, Scope, Session
from honcho.api_types import (
    PeerConfig,
    SessionConfiguration,
    SessionPeerConfig,
    WorkspaceConfiguration,
)
from honcho.conclusions import ConclusionsView, WorkspaceConclusions
from pydantic import BaseModel

CLASSES = (Honcho, Peer, Session, Scope, ConclusionsView, WorkspaceConclusions)
QUESTION = "Where does Ana live?"


class Home(BaseModel):
    city: str
    since: int | None = None


class Driver:
    """`await sdk(thing).method()` calls it, or its twin in `thing.aio`, and notes that it did."""

    def __init__(self, asynchronous):
        self.asynchronous = asynchronous
        self.called = set()

    def __call__(self, thing):
        return _Methods(self, thing)

    async def call(self, thing, name, *arguments, **options):
        self.called.add((type(thing).__name__, name))
        if self.asynchronous and hasattr(thing.aio, name):
            return await getattr(thing.aio, name)(*arguments, **options)
        return await asyncio.to_thread(getattr(thing, name), *arguments, **options)

    async def all_of(self, pages_or_stream):
        if self.asynchronous:
            return [item async for item in pages_or_stream]
        return await asyncio.to_thread(list, pages_or_stream)


class _Methods:
    def __init__(self, driver, thing):
        self._call = partial(driver.call, thing)

    def __getattr__(self, name):
        return partial(self._call, name)


def ids(things):
    return [thing.id for thing in getattr(things, "items", things)]


def public_methods(kind):
    return {
        (kind.__name__, name)
        for name, member in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_") and member.__module__.startswith(honcho.__name__)
    }


async def settings_are_kept(sdk, client, ana, session):
    configurations = (
        (client, WorkspaceConfiguration(dream={"enabled": True})),
        (ana, PeerConfig(observe_me=True)),
        (session, SessionConfiguration(summary={"messages_per_short_summary": 10})),
    )
    for thing, configuration in configurations:
        await sdk(thing).set_metadata({"team": "north"})
        await sdk(thing).set_configuration(configuration)
        await sdk(thing).refresh()
        assert await sdk(thing).get_metadata() == thing.metadata == {"team": "north"}
        assert (await sdk(thing).get_configuration()).model_dump() == configuration.model_dump()
        assert thing.uid
    own = {"id": client.workspace_id}
    assert (await sdk(client).workspaces(filters=own)).items == [client.workspace_id]
    assert ids(await sdk(client).peers({"metadata": {"team": "north"}})) == ["ana"]


async def members_come_and_go(sdk, client, ana, ben, session):
    await sdk(session).set_peers([ana, "cy"])
    await sdk(session).add_peers([(ben, SessionPeerConfig(observe_me=False))])
    await sdk(session).set_peer_configuration(ben, SessionPeerConfig(observe_others=True))
    wanted = SessionPeerConfig(observe_me=False, observe_others=True)
    assert await sdk(session).get_peer_configuration(ben) == wanted
    await sdk(session).remove_peers("cy")
    assert ids(await sdk(session).peers()) == ["ana", "ben"]
    assert ids(await sdk(ben).sessions()) == ids(await sdk(client).sessions()) == ["s"]


async def messages_are_stored_and_found(sdk, client, ana, ben, session):
    first = await sdk(ana).message("I live in Oslo.", created_at="2024-03-01T09:30:00Z")
    posted = await sdk(session).add_messages(
        [first, *(ben.message(f"Point {n}.") for n in range(58))]
    )
    posted += await sdk(session).upload_file(
        ("a.txt", b"I keep bees.", "text/plain"), ana, metadata={"file": True}
    )
    assert ids(await sdk.all_of(await sdk(session).messages())) == ids(posted)
    await sdk(session).update_message(posted[0], {"seen": True})
    assert (await sdk(session).get_message(posted[0].id)).metadata == {"seen": True}
    for thing in (client, ana, session):
        assert ids(await sdk(thing).search("bees", limit=1)) == [posted[-1].id]
    # Two messages to learn from, six short summaries and a long one.
    assert (await sdk(client).queue_status()).sessions["s"].pending_work_units == 9
    assert (await sdk(session).queue_status(sender=ana)).total_work_units == 2
    return posted


async def memory_is_read(sdk, ana, ben, session):
    line = "[2024-03-01 09:30:00] Ana lives in Oslo."
    assert line in await sdk(ana).representation(search_query="home", max_conclusions=5)
    assert line in await sdk(session).representation(ben, target=ana)
    seen = await sdk(ben).context(target=ana)
    assert (seen.target_id, line in seen.representation) == ("ana", True)
    with pytest.deprecated_call():
        assert await sdk(ana).card() == await sdk(ben).get_card(ana) == seen.peer_card
    assert await sdk(ben).set_card(["Tall"], ana) == await sdk(ben).get_card("ana") == ["Tall"]

    summaries = await sdk(session).summaries()
    assert "Oslo" in summaries.short_summary.content
    assert summaries.long_summary.summary_type == "honcho_chat_summary_long"
    context = await sdk(session).context(tokens=3000, peer_target="ana", peer_perspective="ben")
    assert (context.peer_card, line in context.peer_representation) == (["Tall"], True)
    for prompt in (context.to_openai(assistant=ben), context.to_anthropic(assistant=ben)):
        assert "I keep bees." in prompt[-1]["content"]


async def questions_are_answered(sdk, client, ana, session):
    for thing in (ana, client):
        answer = await sdk(thing).chat(QUESTION, session=session, include_evidence=True)
        assert answer.content == "Ana lives in Oslo."
        assert answer.content in [read.content for read in answer.evidence.conclusions]
        stream = await sdk(thing).chat_stream(
            QUESTION, reasoning_level="high", include_evidence=True
        )
        assert (
            "".join(await sdk.all_of(stream))
            == stream.get_final_response()["content"]
            == answer.content
        )
        assert stream.is_complete
        assert stream.evidence.conclusions
        assert await sdk(thing).chat(QUESTION, response_format=Home) == Home(city="Oslo")


async def conclusions_are_managed(sdk, client, ana, ben, session):
    view = await sdk(ben).conclusions_of(ana)
    [made] = await sdk(view).create([{"content": "Plays chess", "session_id": session.id}])
    assert ids(await sdk(view).list(session=session, size=1)) == [made.id]
    assert ids(await sdk(view).query("chess", top_k=1, distance=0.7)) == [made.id]
    assert ids(await sdk(view).derived(made.id)) == []
    assert "Plays chess" in await sdk(view).representation()
    assert (await sdk(client.conclusions).list(filters={"observed_id": "ana"})).total == 5
    for reader in (view, client.conclusions):
        assert (await sdk(reader).get(made.id)).content == "Plays chess"
        assert ids(await sdk(reader).get_many([made.id, "missing"])) == [made.id]
    await sdk(view).delete(made.id)
    with pytest.raises(NotFoundError):
        await sdk(view).get(made.id)
    await sdk(client).schedule_dream(ben, session, ana)
    assert (await sdk(client).queue_status(observer=ben)).pending_work_units == 1


async def scopes_group_sessions(sdk, client, ana, session):
    scope = await sdk(client).scope("work", metadata={"floor": 2})
    assert (await sdk(client).get_scope("work")).metadata == {"floor": 2}
    assert ids(await sdk(client).scopes()) == ["work"]
    await sdk(scope).add_sessions([session])
    assert ids(await sdk(scope).sessions()) == ["s"]
    assert (await sdk(scope).status())["s"].state == "completed"
    assert "Oslo" in await sdk(ana).chat(QUESTION, scope=scope)
    await sdk(scope).remove_session(session)
    assert await sdk(ana).representation(scope=scope) == ""


async def all_is_deleted(sdk, client, session, cutoff):
    copy = await sdk(session).clone(message_id=cutoff.id)
    assert (await sdk(copy).messages()).total == 3
    with pytest.raises(ConflictError):
        await sdk(client).delete_workspace(client.workspace_id)
    for doomed in (session, copy):
        await sdk(doomed).delete()
    await sdk(client).delete_workspace(client.workspace_id)
    assert (await sdk(client).workspaces(filters={"id": client.workspace_id})).items == []


@pytest.mark.parametrize("asynchronous", [False, True], ids=["sync", "async"])
async def test_every_public_method(asynchronous, thinking_url, workspace, drain, engine):
    engine.models.answerer.form = {"city": "Oslo", "since": None}
    sdk, client = Driver(asynchronous), Honcho(base_url=thinking_url, workspace_id=workspace.id)
    ana, ben = await sdk(client).peer("ana"), await sdk(client).peer("ben")
    session = await sdk(client).session("s")

    await settings_are_kept(sdk, client, ana, session)
    await members_come_and_go(sdk, client, ana, ben, session)
    posted = await messages_are_stored_and_found(sdk, client, ana, ben, session)
    await drain(workspace)
    await memory_is_read(sdk, ana, ben, session)
    await questions_are_answered(sdk, client, ana, session)
    await conclusions_are_managed(sdk, client, ana, ben, session)
    await scopes_group_sessions(sdk, client, ana, session)
    await all_is_deleted(sdk, client, session, posted[2])

    assert sdk.called == set().union(*map(public_methods, CLASSES))


async def test_the_sdk_starts_with_the_narrowest_keys(thinking_url, workspace, say, mint):
    await say("ana", "I live in Oslo.")
    for grant in ({"kind": "peer", "peer": "ana"}, {"kind": "session", "session": "s"}):
        headers = await mint(workspace=workspace.id, read_only=True, **grant)
        key = headers["Authorization"].split()[1]
        client = Honcho(base_url=thinking_url, workspace_id=workspace.id, api_key=key)
        ana, session = await client.aio.peer("ana"), await client.aio.session("s")
        assert "Oslo" in (await session.aio.context(peer_target=ana.id)).peer_representation
