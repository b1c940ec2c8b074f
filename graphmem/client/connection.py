"""Calling a server: the one seam to HTTP, and what is asked of the server as a whole."""

import time
from collections.abc import Iterator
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


class Connection:
    """`transport` replaces the network, as in httpx."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        key: str | None = None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise SetupError("GRAPHMEM_API_KEY holds characters that no key has.")
        self.url = url
        address = _parsed(url)
        self._http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key.strip()}"} if key else {},
            timeout=_TIMEOUT,
            transport=transport,
            trust_env=not is_loopback(address.host),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        return self.request(method, path, body, query)

    def request(self, method: str, path: str, body: Any, query: Json) -> Any:
        given = {name: value for name, value in query.items() if value is not None}
        response = self._checked(self._send(method, path, json=body, params=given))
        return None if response.status_code == httpx.codes.NO_CONTENT else self._json(response)

    def text(self, path: str, **query: Any) -> str:
        given = {name: value for name, value in query.items() if value is not None}
        return self._checked(self._send("GET", path, params=given)).text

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
        try:
            return self._http.request(method, path, **options)
        except httpx.ConnectError as error:
            raise UnavailableError(
                f"No graphmem answers at {self.url} ({error}). "
                "Start one with `graphmem up`, or set GRAPHMEM_URL."
            ) from error
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise UnavailableError(f"The server at {self.url} did not reply: {cause}") from error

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
