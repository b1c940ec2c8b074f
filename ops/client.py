"""`graphmem.client`, with the replies that the command line prints as plain JSON."""

from typing import Any, cast

from graphmem import client
from graphmem.client.connection import Json, workspace_path
from graphmem.client.memory import Level

__all__ = ["Client", "workspace_path"]


class Client(client.Client):
    def ask(
        self,
        workspace: str,
        peer: str,
        query: str,
        target: str | None,
        session: str | None = None,
        level: str | None = None,
        **lens: Any,
    ) -> Json:
        """The chat reply, with `chains`: the chain of each conclusion that it cites, by id."""
        # Unchecked here, so that the server's refusal says what is wrong with it.
        memory = self.memory(workspace).seen_by(peer).through(_AsGiven(given=lens))
        reply = memory.ask(query, about=target, session=session, level=cast("Level | None", level))
        cited = [item.id for item in reply.citations if item.type == "conclusion"]
        return reply.as_json | {"chains": {it: self.chain(workspace, it) for it in cited}}

    def chain(self, workspace: str, conclusion: str) -> Json:
        return self.memory(workspace).chain(conclusion).as_json

    def exported_chain(self, workspace: str, conclusion: str, notation: str) -> str:
        return self.text(workspace_path(workspace, "conclusions", conclusion, "chain", notation))


class _AsGiven(client.Lens):
    given: Json

    @property
    def as_body(self) -> Json:
        return self.given
