"""A generating model behind an OpenAI-compatible endpoint, such as llama-server, vLLM or Ollama."""

import json
import re
from typing import Any

import httpx

from graphmem.errors import ModelError
from graphmem.inference.interfaces import Task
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

    async def prepare(self, prompt: Prompt) -> None:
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
            reply = await self._call("chat/completions", body | {"model": await self._model_name()})
            choice = reply["choices"][0]
            if choice.get("finish_reason") == "length":
                return None
            fields = json.loads(choice["message"]["content"].replace(_BREAK, ""))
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
            self._model = self.name = str((await self._call("models"))["data"][0]["id"])
        return self._model

    async def _call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        try:
            async with httpx.AsyncClient(
                base_url=self._base, headers=self._headers, timeout=_TIMEOUT
            ) as client:
                response = await client.request("POST" if body else "GET", path, json=body)
        except httpx.HTTPError as error:
            raise ModelError(f"Cannot reach the model at {self._shown}: {error!r}") from error
        if not response.is_success:
            raise ModelError(f"{self._shown} answered HTTP {response.status_code} to {path}.")
        return response.json()
