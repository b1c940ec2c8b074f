"""Holding conversations in a test's workspace, without HTTP."""

from dataclasses import dataclass
from datetime import UTC, datetime

from graphmem.answer import chat
from graphmem.engine import Engine
from graphmem.ids import new_id
from graphmem.records import MemberSettings, NewMessage, Paging, Question, Workspace
from graphmem.store import conclusions, members, messages, posting, sessions
from tests.support.jobs import run_jobs

MONDAY = datetime(2023, 5, 8, 14, tzinfo=UTC)


@dataclass
class Talk:
    engine: Engine
    workspace: Workspace

    async def join(self, *peers, session="room", observe_others=True, observe_me=None):
        joining = dict.fromkeys(peers, MemberSettings(observe_me, observe_others))
        await sessions.save(self.engine.graph, self.workspace, session, members=joining)

    async def leave(self, *peers, session="room"):
        await members.remove(self.engine.graph, self.workspace, session, list(peers))

    async def post(self, peer, text, session="room", at=MONDAY, **more):
        batch = [NewMessage(peer, text, created_at=at, **more)]
        return (await posting.post(self.engine.graph, self.workspace, session, batch, new_id()))[0]

    async def say(self, peer, text, **options):
        message = await self.post(peer, text, **options)
        await run_jobs(self.engine, self.workspace)
        return message

    async def beliefs(self, observer=None, **filters):
        filters |= {"observer": observer} if observer else {}
        paging = Paging(size=100, reverse=True)
        return (await conclusions.page(self.engine.graph, self.workspace, filters, paging)).items

    async def known(self, observer=None, **filters):
        return [belief.content for belief in await self.beliefs(observer, **filters)]

    async def outcome(self, message):
        return await messages.outcome(
            self.engine.graph, self.workspace.lens(private="all"), message.session, message.id
        )

    async def ask(self, asker, text, sessions=None, **options):
        lens = self.workspace.lens(asker, sessions)
        return await chat.ask(self.engine, Question(text, lens, **options))
