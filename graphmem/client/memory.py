"""One workspace, read through a lens."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from typing import Any, Generic, Literal, Self, TypeVar
from uuid import uuid4

from graphmem.client.calls import call
from graphmem.client.connection import Json, workspace_path
from graphmem.client.lens import Lens, Venue
from graphmem.client.replies import (
    Answer,
    Briefing,
    Chain,
    CodeFile,
    Conclusion,
    Context,
    Difference,
    Dream,
    Folder,
    Forgotten,
    Knower,
    Matches,
    Message,
    Outcome,
    Recalled,
    Reply,
    Selection,
    Skill,
    Topic,
)
from graphmem.domain.memory_block import of_user
from graphmem.domain.pieces import pieces
from graphmem.errors import InvalidInputError

C = TypeVar("C")
R = TypeVar("R", bound=Reply)
Direction = Literal["sources", "consequences", "both"]
Level = Literal["minimal", "low", "medium", "high", "max"]
_BATCH = 100


@dataclass(frozen=True)
class NewMessage:
    peer: str
    content: str
    venue: Venue | None = None
    private: bool = False
    created_at: datetime | None = None
    metadata: Json = field(default_factory=dict)

    @property
    def as_body(self) -> Json:
        return {
            "peer_id": self.peer,
            "content": self.content,
            "private": self.private,
            "created_at": self.created_at and self.created_at.isoformat(),
            "metadata": self.metadata | ({"venue": self.venue.as_body} if self.venue else {}),
        }


@dataclass(frozen=True)
class MemoryCalls(ABC, Generic[C]):
    """With an `observer`, reads have only what that peer knows."""

    connection: C
    workspace: str
    lens: Lens = field(default_factory=Lens)
    observer: str | None = None

    def through(self, lens: Lens) -> Self:
        return replace(self, lens=lens)

    def seen_by(self, observer: str | None) -> Self:
        return replace(self, observer=observer)

    @call
    async def say(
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
        message = NewMessage(peer, content, venue=venue, private=private, created_at=created_at)
        return (await self._say(session, [message]))[0]

    @call
    async def say_all(self, session: str, messages: Iterable[NewMessage]) -> list[Message]:
        """In order. Each hundred is stored whole or not at all."""
        return await self._say(session, [*messages])

    @call
    async def capture(
        self,
        session: str,
        peer: str,
        prompt: str = "",
        reply: str = "",
        *,
        agent: str = "assistant",
        turn: str | None = None,
    ) -> None:
        """An exchange. Only the prompt gives beliefs. A repeated `turn` is passed over."""
        turn = turn or uuid4().hex
        events = [
            {"id": f"{turn}-{kind}-{number}", "type": kind, "content": piece}
            for kind, text in (("prompt", prompt), ("reply", reply))
            for number, piece in enumerate(pieces(text))
        ]
        if events:
            body: Json = {"capture_path": "graphmem-client", "peer_id": peer, "agent_id": agent}
            body |= {"events": events, "venue": self.lens.as_body.get("venue", {})}
            await self._call("POST", "sessions", session, "capture", body=body)

    @call
    async def outcome(self, session: str, message: str) -> Outcome:
        """What was learned from a message, or why nothing was."""
        return Outcome(
            **await self._call("GET", "sessions", session, "messages", message, "outcome")
        )

    @call
    async def state(
        self, observer: str, content: str, *, about: str | None = None, venue: Venue | None = None
    ) -> Conclusion:
        """A belief in just these words, which no model checks. The peers are made if new."""
        for peer in {observer, about or observer}:
            await self._call("POST", "peers", body={"id": peer})
        fact = {"observer_id": observer, "observed_id": about or observer, "content": content}
        body = {"conclusions": [fact | {"venue": venue and venue.as_body}]}
        return Conclusion(**(await self._call("POST", "conclusions", body=body))[0])

    @call
    async def wait(self, seconds: float = 300) -> bool:
        """Whether all that was posted had been derived and embedded within `seconds`."""
        return bool(
            (await self._call("POST", "queue", "wait", body={"timeout": seconds}))["drained"]
        )

    @call
    async def recall(
        self, query: str, *, about: str | None = None, limit: int = 10
    ) -> list[Conclusion | Message | Skill]:
        """Best first."""
        wanted = {"query": query, "observer": self.observer, "target": about, "limit": limit}
        return (await self._post(Recalled, "recall", **wanted)).items

    @call
    async def ask(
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
        return await self._post(Answer, *whose, "chat", **wanted, **only)

    @call
    async def beliefs(
        self, /, *, about: str | None = None, include_ended: bool = False, **filters: Any
    ) -> list[Conclusion]:
        """The observer's, or else everyone's. Newest first."""
        whose = {"observer_id": self.observer, "observed_id": about}
        filters |= {name: peer for name, peer in whose.items() if peer is not None}
        body = self.lens.as_body | {"filters": filters, "include_ended": include_ended}
        return await self._list(Conclusion, "conclusions", body)

    @call
    async def context(
        self,
        session: str,
        *,
        about: str | None = None,
        query: str | None = None,
        tokens: int = 2000,
    ) -> Context:
        """A session's summary and latest messages, and what is believed `about` a peer."""
        if self.observer and not about:
            raise InvalidInputError("A context that is seen by one peer needs `about`.")
        wanted = {"peer_target": about, "peer_perspective": self.observer, "search_query": query}
        return await self._get(Context, "sessions", session, "context", tokens=tokens, **wanted)

    @call
    async def context_block(
        self, about: str, query: str | None = None, *, session: str | None = None, tokens: int = 600
    ) -> str:
        """What matters about a peer for `query`, ready for a system prompt. It may be empty."""
        body: Json = self.lens.as_body | {"target": about, "search_query": query, "tokens": tokens}
        if session:  # Or an instruction for another session would be listed too.
            body["venue"] = body.get("venue", {}) | {"session": session}
        reader = self.observer or about
        found = await self._call("POST", "peers", reader, "representation", body=body)
        return of_user(found["representation"])

    @call
    async def dream(self, observer: str, *, about: str | None = None) -> None:
        """Queue a dream. After `wait`, `dreams` has what it drew."""
        body = {"observer": observer, "observed": about, "dream_type": "omni"}
        await self._call("POST", "schedule_dream", body=body)

    @call
    async def dreams(self) -> list[Dream]:
        """Newest first."""
        return await self._list(Dream, "dreams", {})

    @call
    async def briefing(self, peer: str, query: str | None = None, *, tokens: int = 600) -> Briefing:
        """What a coding assistant is told, in the lens's repository."""
        return await self._post(Briefing, "peers", peer, "briefing", query=query, tokens=tokens)

    @call
    async def chain(
        self, conclusion: str, direction: Direction = "sources", depth: int = 10
    ) -> Chain:
        wanted = {"direction": direction, "depth": depth}
        return await self._get(Chain, "conclusions", conclusion, "chain", **wanted)

    @call
    async def chain_from(self, message: str, depth: int = 10) -> Chain:
        """What the observer, or else its author, learned from a message."""
        wanted = {"observer_id": self.observer, "depth": depth}
        return await self._get(Chain, "messages", message, "chain", **wanted)

    @call
    async def diff(self, a: str, b: str, *, about: str | None = None) -> Difference:
        return await self._post(Difference, "perspectives", "diff", a=a, b=b, target=about)

    @call
    async def who_knows(self, query: str) -> list[Knower]:
        body = self.lens.as_body | {"query": query}
        found = await self._call("POST", "perspectives", "who-knows", body=body)
        return [Knower(**it) for it in found["peers"]]

    @call
    async def confirm(self, conclusion: str) -> Conclusion:
        return Conclusion(**await self._call("POST", "conclusions", conclusion, "confirm"))

    @call
    async def edit(
        self, conclusion: str, content: str, *, all_observers: bool = False
    ) -> Conclusion:
        """The conclusion that takes its place."""
        body = {"content": content, "all_observers": all_observers}
        return Conclusion(**await self._call("POST", "conclusions", conclusion, "edit", body=body))

    @call
    async def reject(self, conclusion: str, *, all_observers: bool = False) -> Conclusion:
        body = {"all_observers": all_observers}
        return Conclusion(
            **await self._call("POST", "conclusions", conclusion, "reject", body=body)
        )

    @call
    async def forget_conclusion(self, conclusion: str) -> None:
        """Its messages stay, and so do other observers' beliefs."""
        await self._call("DELETE", "conclusions", conclusion)

    @call
    async def forget_message(
        self, session: str, message: str, *, dry_run: bool = False
    ) -> Forgotten:
        return await self._forget("sessions", session, "messages", message, dry_run=dry_run)

    @call
    async def forget_session(self, session: str, *, dry_run: bool = False) -> Forgotten:
        """The counts are from just before, since the erasing goes on in the background."""
        counts = await self._forget("sessions", session, dry_run=True)
        if not dry_run:
            await self._call("DELETE", "sessions", session)
        return counts

    @call
    async def forget_peer(self, peer: str, *, dry_run: bool = False) -> Forgotten:
        return await self._forget("peers", peer, dry_run=dry_run)

    @call
    async def preview_topic(
        self, topic: str, *, peer: str | None = None, seconds: float = 45
    ) -> Topic:
        """What memory holds on a topic, such as "my health". Nothing changes."""
        body = {"query": topic, "peer_id": peer, "seconds": seconds}
        return Topic(**await self._call("POST", "forgetting", "preview", body=body))

    @call
    async def forget(self, selection: Selection, *, dry_run: bool = False) -> Forgotten:
        """What `preview_topic` listed, or a part of it."""
        body = selection.model_dump(include={"message_ids", "conclusion_ids"})
        return Forgotten(**await self._call("POST", "forgetting", body=body, dry_run=dry_run))

    @call
    async def ls(self, path: str = "/") -> Folder:
        return await self._get(Folder, "files", "ls", path=path, observer=self.observer)

    @call
    async def cat(self, path: str) -> str:
        wanted: Json = self.lens.as_query | {"path": path, "observer": self.observer}
        return str((await self._call("GET", "files", "cat", **wanted))["content"])

    @call
    async def grep(
        self, pattern: str, path: str = "/", *, ignore_case: bool = False, limit: int = 100
    ) -> Matches:
        wanted = {"pattern": pattern, "path": path, "ignore_case": ignore_case, "limit": limit}
        return await self._get(Matches, "files", "grep", observer=self.observer, **wanted)

    @call
    async def code_file(self, repo: str, path: str) -> CodeFile:
        return await self._get(
            CodeFile, "code", "file", repo=repo, path=path, observer=self.observer
        )

    @call
    async def skills(
        self, state: Literal["draft", "approved", "rejected"] | None = None
    ) -> list[Skill]:
        """With no `state`, drafts and approved skills."""
        return await self._list(Skill, "skills", self.lens.as_body | {"state": state})

    @call
    async def approve_skill(
        self, skill: str, *, name: str | None = None, description: str | None = None
    ) -> Skill:
        body = {"name": name, "description": description}
        return Skill(**await self._call("POST", "skills", skill, "approve", body=body))

    @call
    async def unapprove_skill(self, skill: str) -> Skill:
        return Skill(**await self._call("DELETE", "skills", skill, "approve"))

    @call
    async def reject_skill(self, skill: str) -> Skill:
        return Skill(**await self._call("POST", "skills", skill, "reject"))

    @call
    async def export_skill(self, skill: str) -> str:
        """The SKILL.md of one that is approved."""
        return await self._text(self._path("skills", skill, "export"))

    async def _say(self, session: str, messages: list[NewMessage]) -> list[Message]:
        posted = []
        for start in range(0, len(messages), _BATCH):
            body = {"messages": [it.as_body for it in messages[start : start + _BATCH]]}
            posted += await self._call("POST", "sessions", session, "messages", body=body)
        return [Message(**it) for it in posted]

    async def _forget(self, *parts: str, dry_run: bool) -> Forgotten:
        return Forgotten(**await self._call("DELETE", *parts, dry_run=dry_run))

    async def _get(self, shape: type[R], *parts: str, **query: Any) -> R:
        return shape(**await self._call("GET", *parts, **self.lens.as_query, **query))

    async def _post(self, shape: type[R], *parts: str, **body: Any) -> R:
        return shape(**await self._call("POST", *parts, body=self.lens.as_body | body))

    async def _list(self, shape: type[R], route: str, body: Json) -> list[R]:
        found: list[R] = []
        for number in count(1):
            page = await self._call("POST", route, "list", body=body, page=number, size=_BATCH)
            found += [shape(**it) for it in page["items"]]
            if number >= page["pages"]:
                break
        return found

    async def _call(self, method: str, *parts: str, body: Json | None = None, **query: Any) -> Any:
        return await self._request(method, self._path(*parts), body, query)

    def _path(self, *parts: str) -> str:
        return workspace_path(self.workspace, *parts)

    @abstractmethod
    async def _request(self, method: str, path: str, body: Json | None, query: Json) -> Any: ...

    @abstractmethod
    async def _text(self, path: str) -> str: ...
