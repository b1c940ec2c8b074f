"""A generating model behind an OpenAI-compatible endpoint, such as llama-server, vLLM or Ollama."""

import asyncio
import json
import re
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletion

from graphmem.domain.types import Json
from graphmem.errors import ModelError, ModelTimeoutError
from graphmem.inference.dialect import Dialect, checked
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.prompts import Prompt
from graphmem.inference.remote import SILENT_SECONDS, Remote, message_of
from graphmem.inference.slots import Slots
from graphmem.text.tokens import count_tokens

_RATE_LIMIT_SECONDS, _MOST_RATE_LIMIT_SECONDS = 2, 120
# The server tokenises the text, so whatever looks like a control token is broken up beforehand.
_CONTROL_TOKEN = re.compile(r"<(?=[^<>\s]{1,40}>)|\[(?=/?[A-Z_]{3,20}\])")
_BREAK = "\N{ZERO WIDTH SPACE}"
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_REFUSALS = (openai.BadRequestError, openai.UnprocessableEntityError)


class EndpointGenerator:
    """Its `url` is without credentials."""

    def __init__(self, url: str, model: str | None, api_key: str | None, slots: int = 1) -> None:
        self._remote, self._model, self._dialect = Remote(url, api_key), model, Dialect()
        self.url, self._slots = self._remote.url, Slots(slots)
        self.name = model or self.url

    @property
    def slots(self) -> int:
        return self._slots.count

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        """The server keeps its own cache."""

    async def generate(self, task: Task) -> dict[str, Any] | None:
        try:
            with (
                self._remote.explaining(task.text),
                self._slots.request(task.prompt.version) as done,
            ):
                async with asyncio.timeout(task.timeout or SILENT_SECONDS) as deadline:
                    completion = await self._completion(task, deadline)
                written = _written(completion)
                tokens = _tokens(task, written, completion)
                done(tokens[1])
            if task.on_tokens:
                task.on_tokens(*tokens)
            if completion.choices[0].finish_reason == "length":
                return None
            return checked(json.loads(written.replace(_BREAK, "")), task.schema)
        except TimeoutError:
            late = f"{self.url} did not finish in {task.timeout or SILENT_SECONDS:g} seconds."
            raise ModelTimeoutError(late) from None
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
                completion: ChatCompletion = await self._remote.client.chat.completions.create(
                    **asked, extra_body=dialect.parameters(task)
                )
            except openai.RateLimitError as error:
                self._slots.halve()
                waited += (seconds := _retry_after(error.response))
                if error.code == "insufficient_quota" or waited > _MOST_RATE_LIMIT_SECONDS:
                    raise
                if not task.timeout:
                    deadline.reschedule((deadline.when() or 0) + seconds)
                await asyncio.sleep(seconds)
            except _REFUSALS as error:
                if (mended := dialect.after_refusal(message_of(error))) == dialect:
                    raise
                self._dialect = mended
            else:
                if dialect.thinks or not _is_thought_away(completion):
                    return completion
                self._dialect = dialect.after_thinking()

    async def _chosen(self) -> str:
        """With no name given, the first that can chat. Ollama lists embedding models too."""
        if self._model is None:
            *earlier, chosen = [it.id for it in (await self._remote.client.models.list()).data]
            for name in earlier:
                if await self._can_chat(name):
                    chosen = name
                    break
            self._model = self.name = chosen
        return self._model

    async def _can_chat(self, model: str) -> bool:
        try:
            await self._remote.client.chat.completions.create(
                model=model, messages=[{"role": "user", "content": "Hi"}], max_tokens=1
            )
        except (*_REFUSALS, openai.NotFoundError) as error:
            return "max_completion_tokens" in message_of(error)
        return True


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
