"""Calling a server: the one seam to HTTP, and what is asked of the server as a whole."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Self
from urllib.parse import quote

import httpx

from graphmem.errors import (
    GraphmemError,
    InvalidInputError,
    NotFoundError,
    SetupError,
    UnavailableError,
)
from graphmem.network import is_loopback

Json = dict[str, Any]

_USUAL_URL = "http://127.0.0.1:8000"
_TIMEOUT = httpx.Timeout(600, connect=5)
_PROBE_SECONDS = 10


def workspace_path(workspace: str, *parts: str) -> str:
    return "/v3/workspaces/" + "/".join(map(_segment, (workspace, *parts)))


def _segment(part: str) -> str:
    """An empty id or ".." would lead a request to another route, such as deleting the parent."""
    if part in ("", ".", "..") or "/" in part:
        raise InvalidInputError(f"{part!r} is not an id.")
    return quote(part, safe="")


class RefusalError(GraphmemError):
    """The server answered with an error. `status` is its HTTP status."""

    def __init__(self, detail: str, status: int) -> None:
        super().__init__(f"{detail} (HTTP {status})")
        self.status = status


class _Server:
    """What a blocking and an async connection share: the address, and how replies are read."""

    def __init__(self, url: str, key: str | None) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise SetupError("GRAPHMEM_API_KEY holds characters that no key has.")
        self.url, address = url, _parsed(url)
        self._options: Json = {
            "base_url": address,
            "headers": {"Authorization": f"Bearer {key.strip()}"} if key else {},
            "timeout": _TIMEOUT,
            "trust_env": not is_loopback(address.host),
        }

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx.ConnectError as error:
            raise UnavailableError(
                f"No graphmem answers at {self.url} ({error}). "
                "Start one with `graphmem up`, or set GRAPHMEM_URL."
            ) from error
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise UnavailableError(f"The server at {self.url} did not reply: {cause}") from error

    def _body(self, response: httpx.Response) -> Any:
        self._checked(response)
        return None if response.status_code == httpx.codes.NO_CONTENT else self._json(response)

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        reply = self._json(response)
        detail = reply.get("detail", reply) if isinstance(reply, dict) else reply
        if isinstance(detail, list):
            detail = "; ".join(map(_field_problem, detail))
        raise RefusalError(str(detail), response.status_code)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError as error:
            raise self._stranger() from error

    def _stranger(self) -> UnavailableError:
        return UnavailableError(f"What answers at {self.url} is not graphmem. Set GRAPHMEM_URL.")


class AsyncConnection(_Server):
    """`transport` replaces the network, as in httpx."""

    def __init__(
        self,
        url: str = _USUAL_URL,
        key: str | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        super().__init__(url, key)
        self._http = httpx.AsyncClient(**self._options, transport=transport)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        return await self.request(method, path, body, query)

    async def request(self, method: str, path: str, body: Any, query: Json) -> Any:
        with self._explained():
            response = await self._http.request(method, path, json=body, params=_given(query))
        return self._body(response)

    async def text(self, path: str, **query: Any) -> str:
        with self._explained():
            return self._checked(await self._http.get(path, params=_given(query))).text


class Connection(_Server):
    """`transport` replaces the network, as in httpx."""

    def __init__(
        self,
        url: str = _USUAL_URL,
        key: str | None = None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        super().__init__(url, key)
        self._http = httpx.Client(**self._options, transport=transport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        return self.request(method, path, body, query)

    def request(self, method: str, path: str, body: Any, query: Json) -> Any:
        return self._body(self._send(method, path, json=body, params=_given(query)))

    def text(self, path: str, **query: Any) -> str:
        return self._checked(self._send("GET", path, params=_given(query))).text

    def items(self, method: str, path: str, body: Any = None) -> Iterator[Json]:
        """Of every page of a list."""
        for number in count(1):
            page = self.call(method, path, body, page=number, size=100)
            yield from page["items"]
            if number >= page["pages"]:
                return

    def readiness(self) -> Json:
        """The reply of /ready, whose `status` is `ready`, `loading` or `failed`."""
        reply = self._json(self._send("GET", "/ready", timeout=_PROBE_SECONDS))
        if not isinstance(reply, dict) or reply.get("status") not in ("ready", "loading", "failed"):
            raise self._stranger()
        return reply

    def wait_until_ready(self) -> None:
        while (readiness := self.readiness())["status"] == "loading":
            time.sleep(0.25)
        if readiness["status"] == "failed":
            raise UnavailableError(f"The server cannot answer. {readiness['detail']}")

    def takes_writes(self) -> bool:
        return self._send("GET", "/health", timeout=_PROBE_SECONDS).is_success

    def create_workspace(self, name: str) -> bool:
        """False if it was there already."""
        response = self._checked(self._send("POST", "/v3/workspaces", json={"id": name}))
        return response.status_code == httpx.codes.CREATED

    def workspaces(self) -> Iterator[str]:
        return (workspace["id"] for workspace in self.items("POST", "/v3/workspaces/list"))

    def queue_status(self, workspace: str) -> Json:
        return dict(self.call("GET", workspace_path(workspace, "queue", "status")))

    def workspace_of(self, conclusion: str) -> str:
        own = self.call("GET", "/v3/whoami")["workspace_id"]
        for workspace in [own] if own else self.workspaces():
            response = self._send("GET", workspace_path(workspace, "conclusions", conclusion))
            if response.status_code != httpx.codes.NOT_FOUND:
                self._checked(response)
                return str(workspace)
        raise NotFoundError(f"No workspace within reach has a conclusion {conclusion!r}.")

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        with self._explained():
            return self._http.request(method, path, **options)


def _given(query: Json) -> Json:
    return {name: value for name, value in query.items() if value is not None}


def _field_problem(problem: Json) -> str:
    return f"{'.'.join(map(str, problem.get('loc', [])))}: {problem.get('msg')}"


def _parsed(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise SetupError(f"GRAPHMEM_URL is not an address: {error}") from error
    if address.scheme not in ("http", "https") or not address.host:
        raise SetupError(f"GRAPHMEM_URL must begin with http:// or https://, and is {url!r}.")
    return address
