"""Honcho's own Python SDK, unmodified, which validates every reply."""

import asyncio

import pytest
from honcho import Honcho, NotFoundError
from honcho.api_types import PeerConfig, SessionConfiguration, SessionPeerConfig


def manage_a_conversation(honcho):
    honcho.set_metadata({"team": "north"})
    assert honcho.get_metadata() == {"team": "north"}
    assert list(honcho.workspaces(filters={"id": honcho.workspace_id})) == [honcho.workspace_id]

    ana, ben = honcho.peer("ana", metadata={"age": 30}), honcho.peer("ben")
    ben.set_configuration(PeerConfig(observe_me=False))
    assert ben.get_configuration().observe_me is False
    assert [peer.id for peer in honcho.peers(filters={"metadata": {"age": 30}})] == ["ana"]

    session = honcho.session("s")
    session.set_configuration(SessionConfiguration(reasoning={"enabled": True}))
    assert session.get_configuration().reasoning.enabled is True
    session.add_peers([ana, (ben, SessionPeerConfig(observe_others=True))])
    session.set_peer_configuration(ana, SessionPeerConfig(observe_me=True))
    assert session.get_peer_configuration(ben).observe_others is True

    posted = session.add_messages([ana.message(f"Number {number}") for number in range(60)])
    assert [message.id for message in session.messages()] == [message.id for message in posted]
    session.update_message(posted[0], {"seen": True})
    assert session.get_message(posted[0].id).metadata == {"seen": True}
    with pytest.raises(NotFoundError):
        session.get_message("missing")
    assert honcho.queue_status().pending_work_units == session.queue_status().total_work_units == 60

    session.set_peers([ana, "cy"])
    session.remove_peers(ana)
    assert [peer.id for peer in session.peers()] == ["cy"]
    assert [found.id for found in ben.sessions()] == [found.id for found in honcho.sessions()]


async def test_the_sync_client_manages_a_conversation(url, workspace):
    await asyncio.to_thread(manage_a_conversation, Honcho(base_url=url, workspace_id=workspace.id))


async def test_the_async_client_gets_answers(thinking_url, workspace, drain):
    honcho = Honcho(base_url=thinking_url, workspace_id=workspace.id)
    ana, session = await honcho.aio.peer("ana"), await honcho.aio.session("s")
    await session.aio.add_messages(ana.message("I live in Oslo."))
    await drain(workspace)

    [conclusion] = (await ana.conclusions.aio.list()).items
    assert (await ana.conclusions.aio.get(conclusion.id)).content == "Ana lives in Oslo."
    question = "Where does Ana live?"
    answer = await ana.aio.chat(question, session=session, include_evidence=True)
    assert "Oslo" in answer.content
    assert [read.id for read in answer.evidence.conclusions] == [conclusion.id]
    assert "".join([piece async for piece in await ana.aio.chat_stream(question)]) == answer.content
