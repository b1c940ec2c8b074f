"""The HTTP application, put together."""

from typing import Any, cast

from litestar import Litestar
from litestar.datastructures import State

from graphmem.engine import Engine

from .http import access, bodies, dependencies, errors, openapi, paths, reach, unknown_fields
from .http.admission import Admission
from .http.request_log import Observer
from .http.retries import ParkedKeys
from .routes import (
    briefing,
    capture,
    cards,
    chains,
    chat,
    code,
    completions,
    conclusions,
    consent,
    context,
    corrections,
    digests,
    docs,
    dreams,
    entities,
    explorer,
    files,
    graphs,
    hygiene,
    imports,
    keys,
    mcp,
    members,
    messages,
    openbrain,
    peers,
    perspectives,
    policy,
    previews,
    promotions,
    prose,
    queries,
    queue,
    recall,
    rederive,
    reindex,
    representations,
    review,
    scopes,
    search,
    server,
    sessions,
    skills,
    transcripts,
    uploads,
    usage,
    webhooks,
    workspaces,
)

_FEATURES = (
    server,
    reindex,
    docs,
    explorer,
    keys,
    workspaces,
    peers,
    sessions,
    members,
    messages,
    transcripts,
    previews,
    uploads,
    conclusions,
    chains,
    corrections,
    promotions,
    policy,
    consent,
    review,
    perspectives,
    entities,
    dreams,
    search,
    context,
    cards,
    digests,
    representations,
    scopes,
    queue,
    hygiene,
    prose,
    recall,
    chat,
    capture,
    briefing,
    completions,
    skills,
    imports,
    rederive,
    code,
    files,
    graphs,
    queries,
    usage,
    mcp,
    openbrain,
    webhooks,
)


class _Application(Litestar):
    """The observer is outside Litestar's own handling, to see refusals and unknown routes too."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await super().__call__(scope, receive, send)
        scope["path"] = paths.disguised(scope["path"], scope["method"])
        return await cast("Observer", self.state.observer).watch(
            super().__call__, scope, receive, send
        )


def create_app(engine: Engine, operator_token: str | None = None) -> Litestar:
    return _Application(
        route_handlers=[feature.router for feature in _FEATURES],
        state=State({"engine": engine, "parked_keys": ParkedKeys(), "observer": Observer()}),
        dependencies=dependencies.PROVIDERS,
        middleware=[access.Authentication(operator_token), paths.CheckedIds(), Admission()],
        guards=[reach.guard, unknown_fields.guard],
        exception_handlers=errors.HANDLERS,
        request_class=bodies.JsonRequest,
        request_max_body_size=bodies.MAX_BYTES,
        openapi_config=openapi.config(),
        plugins=[openapi.BareBodies(), openapi.HonchoErrors()],
        # Logging belongs to the program that serves the application.
        logging_config=None,
    )
