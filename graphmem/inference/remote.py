"""The connection to an OpenAI-compatible endpoint, and what is told of its errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from functools import cached_property

import httpx2
import openai

from graphmem.errors import ModelError
from graphmem.network import is_this_machine
from graphmem.settings.routes import shown
from graphmem.text.credentials import redacted

SILENT_SECONDS, _CONNECT_SECONDS = 180, 10
_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")
_LONGEST_CAUSE, _SHORTEST_QUOTATION = 300, 12


class Remote:
    """Its `url` is without credentials."""

    def __init__(self, url: str, api_key: str | None) -> None:
        try:
            address = httpx2.URL(url.rstrip("/"))
        except httpx2.InvalidURL:  # Its message may quote a password.
            raise ModelError(f"The model endpoint {shown(url)!r} is not a URL.") from None
        self._base = address if address.path.strip("/") else address.join("/v1")
        self.url, self._key = shown(str(self._base)), (api_key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"The key for {self.url} holds characters that no key has.")

    @contextmanager
    def explaining(self, text: str) -> Iterator[None]:
        """Around a request that sends `text`."""
        try:
            yield
        except openai.APIStatusError as error:
            cause = self._cause(error, text)
            raise ModelError(f"{self.url} answered HTTP {error.status_code}. {cause}") from None
        except openai.APIConnectionError as error:
            raise ModelError(f"Cannot reach the model at {self.url}: {error.__cause__!r}") from None

    @cached_property
    def client(self) -> openai.AsyncOpenAI:
        """Text goes only where the user said: by no redirect, and to this machine by no proxy."""
        http = httpx2.AsyncClient(
            follow_redirects=False,
            # Given a transport, httpx ignores the proxy variables but still reads SSL_CERT_FILE.
            transport=httpx2.AsyncHTTPTransport() if is_this_machine(self._base.host) else None,
            event_hooks={"request": [self._keep_own_headers]},
        )
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        return openai.AsyncOpenAI(
            base_url=self._base, api_key="-", http_client=http, timeout=timeout, max_retries=0
        )

    async def _keep_own_headers(self, request: httpx2.Request) -> None:
        """The library adds those of the OPENAI_* variables, which are meant for another host."""
        kept = (*_HEADERS, "authorization") if self._base.userinfo else _HEADERS
        for name in set(request.headers) - set(kept):
            del request.headers[name]
        if self._key:
            request.headers.setdefault("Authorization", f"Bearer {self._key}")

    def _cause(self, error: openai.APIStatusError, text: str) -> str:
        """It is logged and stored, so it ends where it would quote a key or the user's words."""
        cause = redacted(message_of(error)[:_LONGEST_CAUSE])
        for secret in (self._key, self._base.password, text):
            for block in SequenceMatcher(None, cause, secret, False).get_matching_blocks():
                if block.size and block.size >= min(_SHORTEST_QUOTATION, len(secret)):
                    cause = f"{cause[: block.a]}…"
                    break
        return cause


def message_of(error: openai.APIStatusError) -> str:
    body = error.body
    found = body.get("message", body.get("detail", "")) if isinstance(body, dict) else body
    return " ".join(str(found or "").split())
