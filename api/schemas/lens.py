"""The options by which a request narrows what it recalls, and the lens that they make."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from graphmem.db.graph import Graph
from graphmem.domain import venues
from graphmem.domain.grants import Grant
from graphmem.domain.ids import Id
from graphmem.domain.lens import Lens
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json, Profile
from graphmem.store.messages import sessions
from graphmem.store.tenancy import scopes

from ..http.errors import validated
from ..http.fields import Body, ScopeId, Time
from ..http.reach import is_member
from .venues import Venue

MAX_SESSIONS, MAX_WITNESSES = 1_000, 20


def _as_list(given: Any) -> Any:
    if isinstance(given, dict) and given.keys() == {"in"}:
        return given["in"]
    return [given] if isinstance(given, str) else given


class LensOptions(Body):
    """`as_of` is a time in the conversations. `shared_with` are peers who witnessed it too."""

    venue: Venue | None = None
    profile: Profile | None = None
    as_of: Time | None = None
    shared_with: (
        Annotated[list[Id], Field(max_length=MAX_WITNESSES), BeforeValidator(_as_list)] | None
    ) = None

    @property
    def project(self) -> str | None:
        return self.venue.repo if self.venue else None

    def applied(self, lens: Lens) -> Lens:
        """`lens`, narrowed by these. Of two times, the earlier stands."""
        times = [moment for moment in (lens.as_of, self.as_of) if moment]
        venue = self.venue or Venue()
        return replace(
            lens,
            venue=lens.venue or venue.place or None,
            thread=lens.thread or (venue.session and venues.thread(venue.session)),
            profile=lens.profile
            if lens.profile not in (None, "assistant")
            else self.profile or lens.profile,
            project=lens.project or self.project,
            as_of=min(times, default=None),
            shared_with=tuple(dict.fromkeys([*lens.shared_with, *(self.shared_with or ())])),
        )


class _WithLensFilters(Body):
    filters: LensOptions = LensOptions()


class LensFiltered(LensOptions):
    """The options of a lens may also stand among `filters`, which Honcho's SDKs pass through."""

    filters: Json | None = None

    @property
    def conditions(self) -> Json:
        given = self.filters or {}
        return {name: given[name] for name in given if name not in LensOptions.model_fields}

    def applied(self, lens: Lens) -> Lens:
        among_filters = validated(_WithLensFilters, "body", {"filters": self.filters}).filters
        return among_filters.applied(super().applied(lens))


class Allowlist(LensOptions):
    """`session_id` may also be one id, or `{"in": [...]}`. An empty list recalls nothing."""

    model_config = ConfigDict(extra="forbid")

    session_id: (
        Annotated[list[Id], Field(max_length=MAX_SESSIONS), BeforeValidator(_as_list)] | None
    ) = None


class Narrowed(LensOptions):
    """One `scope` takes the observer's place. A list keeps the observer, within their sessions."""

    filters: Allowlist | None = None
    session_id: Id | None = None
    scope: ScopeId | Annotated[list[ScopeId], Field(min_length=1, max_length=100)] | None = None

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.scope and (self.session_id or self.sessions is not None):
            raise ValueError("scope excludes session_id and filters.session_id")
        if self.session_id and self.sessions is not None and self.session_id not in self.sessions:
            raise ValueError("filters.session_id must include session_id")
        return self

    @property
    def sessions(self) -> tuple[str, ...] | None:
        allowed = self.filters.session_id if self.filters else None
        return None if allowed is None else tuple(allowed)

    async def lens(
        self, graph: Graph, caller: Grant, workspace: Workspace, observer: str | None
    ) -> Lens:
        lens = self.applied(await self._of_sessions(graph, caller, workspace, observer))
        lens = self.filters.applied(lens) if self.filters else lens
        if self.session_id is None:
            return lens
        held = await sessions.find(graph, workspace, self.session_id)
        return lens.in_session(self.session_id, held.metadata if held else {})

    async def _of_sessions(
        self, graph: Graph, caller: Grant, workspace: Workspace, observer: str | None
    ) -> Lens:
        if self.scope:
            if caller.is_narrow:
                raise caller.refusal("use a scope")
            names = [self.scope] if isinstance(self.scope, str) else self.scope
            members = await scopes.sessions_in(graph, workspace, names)
            return workspace.lens(
                None if isinstance(self.scope, str) else observer, members, private="none"
            )
        named = [*(self.sessions or ()), *filter(None, [self.session_id])]
        if caller.peer and named and not await is_member(graph, caller, caller.peer, named):
            raise caller.refusal("name a session that its peer is not in")
        if caller.session and set(named) - {caller.session}:
            raise caller.refusal("name another session")
        return caller.narrowed(workspace.lens(observer, self.sessions))

    async def allowlisted(
        self, graph: Graph, caller: Grant, workspace: Workspace, observer: str | None
    ) -> Lens:
        """As `lens`, but `session_id` alone narrows too. In a chat it only sets the scene."""
        lens = await self.lens(graph, caller, workspace, observer)
        alone = self.session_id and self.sessions is None
        return replace(lens, sessions=(str(self.session_id),)) if alone else lens
