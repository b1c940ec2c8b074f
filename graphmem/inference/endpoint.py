"""A generating model behind an OpenAI-compatible endpoint, such as llama-server, vLLM or Ollama."""

import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import httpx

from graphmem.errors import ModelError
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.prompts import Prompt

_TIMEOUT = httpx.Timeout(180, connect=10)
# The server tokenises the text, so whatever looks like a control token is broken up beforehand.
_CONTROL_TOKEN = re.compile(r"<(?=[^<>\s]{1,40}>)|\[(?=/?[A-Z_]{3,20}\])")
_BREAK = "\N{ZERO WIDTH SPACE}"


class EndpointGenerator:
    def __init__(self, url: str, model: str | None, api_key: str | None) -> None:
        try:
            address = httpx.URL(url.rstrip("/"))
        except httpx.InvalidURL as error:
            raise ModelError(f"The model endpoint {url!r} is not a URL: {error}") from error
        self._base = address if address.path.strip("/") else address.join("/v1")
        self._shown = str(self._base.copy_with(userinfo=b""))
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._model = model
        self.name = model or self._shown

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        """The server keeps its own cache."""

    async def generate(self, task: Task) -> dict[str, Any] | None:
        text = _CONTROL_TOKEN.sub(lambda match: match[0] + _BREAK, task.text)
        body = {
            "messages": task.prompt.conversation(text),
            "temperature": 0,
            "max_tokens": task.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": task.schema},
            },
        }
        try:
            body |= {"model": await self._model_name()} | ({"stream": True} if task.on_text else {})
            async with self._calling("chat/completions", body) as response:
                content, ending = await _completion(response, task.on_text)
            if ending == "length":
                return None
            fields = json.loads(content.replace(_BREAK, ""))
            required = {name: fields[name] for name in task.schema["required"]}
            known = task.schema.get("properties", {})
            return {name: value for name, value in fields.items() if name in known} | required
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(
                f"{self._shown} did not reply with the JSON that was asked for. It must support "
                "`response_format` with `json_schema`."
            ) from error

    async def _model_name(self) -> str:
        if self._model is None:
            async with self._calling("models") as response:
                self._model = self.name = str(json.loads(await response.aread())["data"][0]["id"])
        return self._model

    @asynccontextmanager
    async def _calling(
        self, path: str, body: dict[str, Any] | None = None
    ) -> AsyncIterator[httpx.Response]:
        try:
            async with (
                httpx.AsyncClient(
                    base_url=self._base, headers=self._headers, timeout=_TIMEOUT
                ) as client,
                client.stream("POST" if body else "GET", path, json=body) as response,
            ):
                if not response.is_success:
                    status = response.status_code
                    raise ModelError(f"{self._shown} answered HTTP {status} to {path}.")
                yield response
        except httpx.HTTPError as error:
            raise ModelError(f"Cannot reach the model at {self._shown}: {error!r}") from error


async def _completion(
    response: httpx.Response, on_text: Callable[[str], None] | None
) -> tuple[str, str | None]:
    """Its text and why it ended. A server that was asked to stream may send it whole."""
    if not on_text or "event-stream" not in response.headers.get("content-type", ""):
        choice = json.loads(await response.aread())["choices"][0]
        return choice["message"]["content"], choice.get("finish_reason")
    content, ending, pending = "", None, b""
    # Not by `aiter_lines`, which also splits at characters that JSON text may hold.
    async for chunk in response.aiter_bytes():
        *lines, pending = (pending + chunk).split(b"\n")
        events = (line[5:].strip() for line in lines if line.startswith(b"data:"))
        for event in (json.loads(event) for event in events if event != b"[DONE]"):
            for choice in event["choices"][:1]:
                content += choice["delta"].get("content") or ""
                ending = choice.get("finish_reason") or ending
                on_text(content.replace(_BREAK, ""))
    return content, ending
