"""Whose memory a tool call is about, and where it is made."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from graphmem.client import Client, Lens, Memory, Venue
from graphmem.client.lens import Profile
from graphmem.domain.ids import Id
from graphmem.identity import short_hash

Repo = Annotated[str, Field(min_length=1, max_length=500)]


class Placed(BaseModel):
    """What every tool takes. An agent seldom needs any of it."""

    model_config = ConfigDict(extra="forbid")

    workspace: Id | None = Field(None, description="Only if not the one that is set up.")
    peer: Id | None = Field(None, description="Whose memory, if not the current user's.")
    repo: Repo | None = Field(None, description="The repository, if not the current one.")


@dataclass(frozen=True)
class Caller:
    """A `session` is the one that the caller's key is held to."""

    client: Client
    workspace: str
    peer: str
    repo: str | None = None
    profile: Profile | None = None
    session: str | None = None

    def at(self, given: Placed) -> Self:
        return replace(
            self,
            workspace=given.workspace or self.workspace,
            peer=given.peer or self.peer,
            repo=given.repo or self.repo,
        )

    @property
    def venue(self) -> Venue | None:
        return Venue(repo=self.repo) if self.repo else None

    @property
    def memory(self) -> Memory:
        lens = Lens(venue=self.venue, profile=self.profile)
        return self.client.memory(self.workspace).seen_by(self.peer).through(lens)

    @property
    def notebook(self) -> str:
        """The session for what this peer asks to be remembered here."""
        return self.session or f"notes-{self.peer[:100]}-{short_hash(f'{self.peer} {self.repo}')}"


@dataclass(frozen=True)
class Defaults:
    """What the connection names comes first, then what its key names, then the `usual`."""

    usual_workspace: str
    usual_peer: str
    workspace: str | None = None
    peer: str | None = None
    repo: str | None = None
    profile: Profile | None = None

    def caller(self, client: Client) -> Caller:
        key = client.call("GET", "/v3/whoami")
        workspace = self.workspace or key["workspace_id"] or self.usual_workspace
        peer = self.peer or key["peer_id"] or self.usual_peer
        return Caller(client, workspace, peer, self.repo, self.profile, key["session_id"])
