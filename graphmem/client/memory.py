"""One workspace, read through a lens."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Self, TypeVar

from graphmem.client.connection import Connection, Json, workspace_path
from graphmem.client.lens import Lens, Venue
from graphmem.client.replies import (
    Answer,
    Briefing,
    Chain,
    CodeFile,
    Conclusion,
    Difference,
    Folder,
    Forgotten,
    Knower,
    Matches,
    Message,
    Recalled,
    Reply,
    Selection,
    Skill,
    Topic,
)

R = TypeVar("R", bound=Reply)
Direction = Literal["sources", "consequences", "both"]
Level = Literal["minimal", "low", "medium", "high", "max"]


class Client(Connection):
    def memory(self, workspace: str) -> "Memory":
        return Memory(self, workspace)


@dataclass(frozen=True)
class Memory:
    """With an `observer`, recall and the files have only what that peer knows."""

    connection: Connection
    workspace: str
    lens: Lens = field(default_factory=Lens)
    observer: str | None = None

    def through(self, lens: Lens) -> Self:
        return replace(self, lens=lens)

    def seen_by(self, observer: str | None) -> Self:
        return replace(self, observer=observer)

    def say(
        self,
        session: str,
        peer: str,
        content: str,
        *,
        venue: Venue | None = None,
        private: bool = False,
        created_at: datetime | None = None,
    ) -> Message:
        """The session and the peer are made if they are new."""
        message = {"peer_id": peer, "content": content, "private": private}
        message |= {"created_at": created_at and created_at.isoformat()}
        message |= {"metadata": {"venue": venue.as_body} if venue else {}}
        [posted] = self._call("POST", "sessions", session, "messages", body={"messages": [message]})
        return Message(**posted)

    def state(
        self, observer: str, content: str, *, about: str | None = None, venue: Venue | None = None
    ) -> Conclusion:
        """A belief in just these words, which no model checks. The peers are made if new."""
        for peer in {observer, about or observer}:
            self._call("POST", "peers", body={"id": peer})
        fact = {"observer_id": observer, "observed_id": about or observer, "content": content}
        body = {"conclusions": [fact | {"venue": venue and venue.as_body}]}
        return Conclusion(**self._call("POST", "conclusions", body=body)[0])

    def wait(self, seconds: float = 300) -> bool:
        """Whether all that was posted had been derived and embedded within `seconds`."""
        return bool(self._call("POST", "queue", "wait", body={"timeout": seconds})["drained"])

    def recall(
        self, query: str, *, about: str | None = None, limit: int = 10
    ) -> list[Conclusion | Message | Skill]:
        """Best first."""
        wanted = {"query": query, "observer": self.observer, "target": about, "limit": limit}
        return self._post(Recalled, "recall", **wanted).items

    def ask(
        self,
        query: str,
        *,
        about: str | None = None,
        session: str | None = None,
        level: Level | None = None,
    ) -> Answer:
        """The observer answers, or else the workspace. A `session` is then all that it reads."""
        only = {"session_id": session}
        wanted = {"query": query, "target": about, "reasoning_level": level, "filters": only}
        whose = ["peers", self.observer] if self.observer else []
        return self._post(Answer, *whose, "chat", **wanted, **only)

    def briefing(self, peer: str, query: str | None = None, *, tokens: int = 600) -> Briefing:
        """What a coding assistant is told, in the lens's repository."""
        return self._post(Briefing, "peers", peer, "briefing", query=query, tokens=tokens)

    def chain(self, conclusion: str, direction: Direction = "sources", depth: int = 10) -> Chain:
        wanted = {"direction": direction, "depth": depth}
        return self._get(Chain, "conclusions", conclusion, "chain", **wanted)

    def chain_from(self, message: str, depth: int = 10) -> Chain:
        """What the observer, or else its author, learned from a message."""
        wanted = {"observer_id": self.observer, "depth": depth}
        return self._get(Chain, "messages", message, "chain", **wanted)

    def diff(self, a: str, b: str, *, about: str | None = None) -> Difference:
        return self._post(Difference, "perspectives", "diff", a=a, b=b, target=about)

    def who_knows(self, query: str) -> list[Knower]:
        body = self.lens.as_body | {"query": query}
        found = self._call("POST", "perspectives", "who-knows", body=body)
        return [Knower(**it) for it in found["peers"]]

    def confirm(self, conclusion: str) -> Conclusion:
        return Conclusion(**self._call("POST", "conclusions", conclusion, "confirm"))

    def edit(self, conclusion: str, content: str, *, all_observers: bool = False) -> Conclusion:
        """The conclusion that takes its place."""
        body = {"content": content, "all_observers": all_observers}
        return Conclusion(**self._call("POST", "conclusions", conclusion, "edit", body=body))

    def reject(self, conclusion: str, *, all_observers: bool = False) -> Conclusion:
        body = {"all_observers": all_observers}
        return Conclusion(**self._call("POST", "conclusions", conclusion, "reject", body=body))

    def forget_conclusion(self, conclusion: str) -> None:
        """Its messages stay, and so do other observers' beliefs."""
        self._call("DELETE", "conclusions", conclusion)

    def forget_message(self, session: str, message: str, *, dry_run: bool = False) -> Forgotten:
        return self._forget("sessions", session, "messages", message, dry_run=dry_run)

    def forget_session(self, session: str, *, dry_run: bool = False) -> Forgotten:
        """The counts are from just before, since the erasing goes on in the background."""
        counts = self._forget("sessions", session, dry_run=True)
        if not dry_run:
            self._call("DELETE", "sessions", session)
        return counts

    def forget_peer(self, peer: str, *, dry_run: bool = False) -> Forgotten:
        return self._forget("peers", peer, dry_run=dry_run)

    def preview_topic(self, topic: str, *, peer: str | None = None, seconds: float = 45) -> Topic:
        """What memory holds on a topic, such as "my health". Nothing changes."""
        body = {"query": topic, "peer_id": peer, "seconds": seconds}
        return Topic(**self._call("POST", "forgetting", "preview", body=body))

    def forget(self, selection: Selection, *, dry_run: bool = False) -> Forgotten:
        """What `preview_topic` listed, or a part of it."""
        body = selection.model_dump(include={"message_ids", "conclusion_ids"})
        return Forgotten(**self._call("POST", "forgetting", body=body, dry_run=dry_run))

    def ls(self, path: str = "/") -> Folder:
        return self._get(Folder, "files", "ls", path=path, observer=self.observer)

    def cat(self, path: str) -> str:
        wanted: Json = self.lens.as_query | {"path": path, "observer": self.observer}
        return str(self._call("GET", "files", "cat", **wanted)["content"])

    def grep(
        self, pattern: str, path: str = "/", *, ignore_case: bool = False, limit: int = 100
    ) -> Matches:
        wanted = {"pattern": pattern, "path": path, "ignore_case": ignore_case, "limit": limit}
        return self._get(Matches, "files", "grep", observer=self.observer, **wanted)

    def code_file(self, repo: str, path: str) -> CodeFile:
        return self._get(CodeFile, "code", "file", repo=repo, path=path, observer=self.observer)

    def skills(self, state: Literal["draft", "approved", "rejected"] | None = None) -> list[Skill]:
        """With no `state`, drafts and approved skills."""
        path, body = self._path("skills", "list"), self.lens.as_body | {"state": state}
        return [Skill(**it) for it in self.connection.items("POST", path, body)]

    def approve_skill(
        self, skill: str, *, name: str | None = None, description: str | None = None
    ) -> Skill:
        body = {"name": name, "description": description}
        return Skill(**self._call("POST", "skills", skill, "approve", body=body))

    def unapprove_skill(self, skill: str) -> Skill:
        return Skill(**self._call("DELETE", "skills", skill, "approve"))

    def reject_skill(self, skill: str) -> Skill:
        return Skill(**self._call("POST", "skills", skill, "reject"))

    def export_skill(self, skill: str) -> str:
        """The SKILL.md of one that is approved."""
        return self.connection.text(self._path("skills", skill, "export"))

    def _forget(self, *parts: str, dry_run: bool) -> Forgotten:
        return Forgotten(**self._call("DELETE", *parts, dry_run=dry_run))

    def _get(self, shape: type[R], *parts: str, **query: Any) -> R:
        return shape(**self._call("GET", *parts, **self.lens.as_query, **query))

    def _post(self, shape: type[R], *parts: str, **body: Any) -> R:
        return shape(**self._call("POST", *parts, body=self.lens.as_body | body))

    def _call(self, method: str, *parts: str, body: Json | None = None, **query: Any) -> Any:
        return self.connection.request(method, self._path(*parts), body, query)

    def _path(self, *parts: str) -> str:
        return workspace_path(self.workspace, *parts)
