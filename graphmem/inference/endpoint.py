"""A generating model behind an OpenAI-compatible endpoint, such as llama-server, vLLM or Ollama."""

import asyncio
import json
import re
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletion

from graphmem.domain.types import Json
from graphmem.errors import ModelError
from graphmem.inference.dialect import Dialect, checked
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.prompts import Prompt
from graphmem.inference.timeouts import ModelTimeoutError
from graphmem.network import is_this_machine
from graphmem.settings.routes import shown
from graphmem.text.credentials import redacted
from graphmem.text.tokens import count_tokens

_SILENT_SECONDS, _CONNECT_SECONDS = 180, 10
_RATE_LIMIT_SECONDS, _MOST_RATE_LIMIT_SECONDS = 2, 120
# The server tokenises the text, so whatever looks like a control token is broken up beforehand.
_CONTROL_TOKEN = re.compile(r"<(?=[^<>\s]{1,40}>)|\[(?=/?[A-Z_]{3,20}\])")
_BREAK = "\N{ZERO WIDTH SPACE}"
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")
_LONGEST_CAUSE, _SHORTEST_QUOTATION = 300, 12
_REFUSALS = (openai.BadRequestError, openai.UnprocessableEntityError)


class EndpointGenerator:
    """Its `url` is without credentials."""

    def __init__(self, url: str, model: str | None, api_key: str | None) -> None:
        try:
            address = httpx2.URL(url.rstrip("/"))
        except httpx2.InvalidURL:  # Its message may quote a password.
            raise ModelError(f"The model endpoint {shown(url)!r} is not a URL.") from None
        self._base = address if address.path.strip("/") else address.join("/v1")
        self.url, self._key = shown(str(self._base)), (api_key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"The key for {self.url} holds characters that no key has.")
        self._model, self._dialect = model, Dialect()
        self.name = model or self.url

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        """The server keeps its own cache."""

    async def generate(self, task: Task) -> dict[str, Any] | None:
        try:
            async with asyncio.timeout(task.timeout or _SILENT_SECONDS) as deadline:
                completion = await self._completion(task, deadline)
            written = _written(completion)
            if task.on_tokens:
                task.on_tokens(*_tokens(task, written, completion))
            if completion.choices[0].finish_reason == "length":
                return None
            return checked(json.loads(written.replace(_BREAK, "")), task.schema)
        except TimeoutError:
            late = f"{self.url} did not finish in {task.timeout or _SILENT_SECONDS:g} seconds."
            raise ModelTimeoutError(late) from None
        except openai.APIStatusError as error:
            cause = self._cause(error, task.text)
            raise ModelError(f"{self.url} answered HTTP {error.status_code}. {cause}") from None
        except openai.APIConnectionError as error:
            raise ModelError(f"Cannot reach the model at {self.url}: {error.__cause__!r}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(
                f"{self.url} did not reply with the JSON that was asked for. It must support "
                "`response_format` with `json_schema`."
            ) from None

    async def _completion(self, task: Task, deadline: asyncio.Timeout) -> ChatCompletion:
        text = _CONTROL_TOKEN.sub(lambda match: match[0] + _BREAK, task.text)
        asked: Json = {"messages": task.prompt.conversation(text), "model": await self._chosen()}
        waited = 0.0
        while True:
            dialect = self._dialect
            try:
                completion: ChatCompletion = await self._client.chat.completions.create(
                    **asked, extra_body=dialect.parameters(task)
                )
            except openai.RateLimitError as error:
                waited += (seconds := _retry_after(error.response))
                if error.code == "insufficient_quota" or waited > _MOST_RATE_LIMIT_SECONDS:
                    raise
                if not task.timeout:
                    deadline.reschedule((deadline.when() or 0) + seconds)
                await asyncio.sleep(seconds)
            except _REFUSALS as error:
                if (mended := dialect.after_refusal(_message(error))) == dialect:
                    raise
                self._dialect = mended
            else:
                if dialect.thinks or not _is_thought_away(completion):
                    return completion
                self._dialect = dialect.after_thinking()

    async def _chosen(self) -> str:
        """With no name given, the first that can chat. Ollama lists embedding models too."""
        if self._model is None:
            *earlier, chosen = [it.id for it in (await self._client.models.list()).data]
            for name in earlier:
                if await self._can_chat(name):
                    chosen = name
                    break
            self._model = self.name = chosen
        return self._model

    async def _can_chat(self, model: str) -> bool:
        try:
            await self._client.chat.completions.create(
                model=model, messages=[{"role": "user", "content": "Hi"}], max_tokens=1
            )
        except (*_REFUSALS, openai.NotFoundError) as error:
            return "max_completion_tokens" in _message(error)
        return True

    @cached_property
    def _client(self) -> openai.AsyncOpenAI:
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
        cause = redacted(_message(error)[:_LONGEST_CAUSE])
        for secret in (self._key, self._base.password, text):
            for block in SequenceMatcher(None, cause, secret, False).get_matching_blocks():
                if block.size and block.size >= min(_SHORTEST_QUOTATION, len(secret)):
                    cause = f"{cause[: block.a]}…"
                    break
        return cause


def _message(error: openai.APIStatusError) -> str:
    body = error.body
    found = body.get("message", body.get("detail", "")) if isinstance(body, dict) else body
    return " ".join(str(found or "").split())


def _retry_after(response: httpx2.Response) -> float:
    try:
        return max(0.1, float(response.headers["Retry-After"]))
    except (KeyError, ValueError):
        return _RATE_LIMIT_SECONDS


def _written(completion: ChatCompletion) -> str:
    return _THOUGHTS.sub("", completion.choices[0].message.content or "")


def _is_thought_away(completion: ChatCompletion) -> bool:
    choice = completion.choices[0]
    thoughts = (getattr(choice.message, it, None) for it in ("reasoning", "reasoning_content"))
    return choice.finish_reason == "length" and (any(thoughts) or not _written(completion).strip())


def _tokens(task: Task, reply: str, completion: ChatCompletion) -> tuple[int, int]:
    """Read and written. They are estimated if the server does not say."""
    match completion.usage:
        case object(prompt_tokens=int(read), completion_tokens=int(written)):
            return read, written
    turns = task.prompt.conversation(task.text)
    return sum(count_tokens(turn["content"]) for turn in turns), count_tokens(reply)
