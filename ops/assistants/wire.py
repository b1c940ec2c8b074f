"""A hook's requests, by the standard library: httpx takes too long to load."""

import json
from typing import NamedTuple
from urllib.parse import urlsplit

from graphmem.network import is_loopback

from .dialects import Json
from .fields import as_object, text_at

_LONGEST_REPLY = 2**20


class Address(NamedTuple):
    """A guess is the usual port with no record of a server, where anything may be listening."""

    url: str
    key: str | None
    is_guess: bool = False


class Response(NamedTuple):
    status: int
    body: Json

    @property
    def summary(self) -> str:
        """Without a validation error's `input`, which repeats what was sent."""
        detail = self.body.get("detail")
        first = as_object(detail[0]) if isinstance(detail, list) and detail else {}
        said = f"{first.get('loc')} {first.get('msg')}" if first else text_at(self.body, "detail")
        return f"{self.status} {said}".strip()


def post(address: Address, path: str, body: Json, seconds: float) -> Response:
    """Raises OSError if graphmem does not answer. Redirects are not followed."""
    if address.is_guess:
        greeting = _exchange(f"{address.url}/", {}, None, seconds)
        if greeting.body.get("name") != "graphmem":
            raise ConnectionError(f"graphmem does not serve at {address.url} ({greeting.status}).")
    headers = {"Content-Type": "application/json"}
    if address.key:
        if not (address.key.isascii() and address.key.isprintable()):
            raise ConnectionError("GRAPHMEM_API_KEY holds characters that no key has.")
        headers["Authorization"] = f"Bearer {address.key}"
    return _exchange(address.url + path, headers, json.dumps(body).encode(), seconds)


def _exchange(url: str, headers: dict[str, str], body: bytes | None, seconds: float) -> Response:
    if not url.startswith(("http://", "https://")):
        raise ConnectionError("The server's URL must start with http:// or https://.")
    try:
        status, content = _send(url, headers, body, seconds)
    except ValueError as error:
        raise ConnectionError("The server's URL is not valid.") from error
    return Response(status, as_object(content))


def _send(
    url: str, headers: dict[str, str], body: bytes | None, seconds: float
) -> tuple[int, bytes]:
    from http.client import HTTPException
    from urllib import request

    # Only these handlers, so that no status raises and no redirect takes the key elsewhere.
    opener = request.OpenerDirector()
    proxies = {} if is_loopback(urlsplit(url).hostname or "") else request.getproxies_environment()
    for handler in request.ProxyHandler(proxies), request.HTTPHandler(), request.HTTPSHandler():
        opener.add_handler(handler)
    try:
        with opener.open(request.Request(url, body, headers), timeout=seconds) as response:
            return response.status, response.read(_LONGEST_REPLY)
    except HTTPException as error:
        raise ConnectionError(f"The exchange broke off ({type(error).__name__}).") from error
