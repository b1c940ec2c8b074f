"""Venues, profiles, consent and policy through Honcho's SDK, which knows of none of them."""

import asyncio

from honcho import Honcho
from honcho.session import SessionPeerConfig

from tests.support.story import working_on

DEPLOY = {"server": "acme", "channel": "deploy"}


def use(honcho, wait):
    honcho.set_metadata({"memory_policy": {"noise": ["heartbeats"]}})
    ana, bot = honcho.peer("ana"), honcho.peer("bot")
    rollout, lounge = (
        honcho.session(name, metadata={"venue": DEPLOY | {"channel": name}})
        for name in ("deploy", "lounge")
    )
    for session in (rollout, lounge):
        session.add_peers([ana, (bot, SessionPeerConfig(observe_others=True))])
    texts = ("HEARTBEAT_OK", "Keep answers short.", "I live in Oslo.")
    assert len(rollout.add_messages([ana.message(text) for text in texts])) == 3
    wait()

    def listed(**filters):
        return [it.content for it in bot.conclusions_of(ana).list(filters=filters).items]

    assert len(rollout.messages().items) == len(listed(venue=DEPLOY)) == 2
    assert listed(venue=DEPLOY, profile="coding") == ["Ana said: “Keep answers short.”"]
    assert listed(venue={"channel": "other"}) == listed(kind="identity") == ["Ana lives in Oslo."]
    for session, is_there in ((rollout, True), (lounge, False)):
        context = session.context(peer_target="ana", peer_perspective="bot")
        answer = bot.chat("How should I answer Ana?", target=ana, session=session)
        assert ["short" in it for it in (context.peer_representation, answer)] == [is_there] * 2

    ana.set_metadata({"consent": "none"})
    assert listed() == []
    assert honcho.peer("ana").get_metadata() == {"consent": "none"}


async def test_it_all_goes_by_metadata_and_filters(thinking, thinking_url, engine, workspace):
    loop = asyncio.get_running_loop()

    def wait():
        asyncio.run_coroutine_threadsafe(thinking.post("/queue/wait"), loop).result()

    async with working_on(engine, workspace.id):
        await asyncio.to_thread(
            lambda: use(Honcho(base_url=thinking_url, workspace_id=workspace.id), wait)
        )
