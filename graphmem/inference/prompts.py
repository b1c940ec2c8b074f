"""Prompts, read from `models/prompts/`."""

import hashlib
import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They never vary, so a model can keep them cached.

    The JSON of a `compact` one has no spaces between its parts, which saves tokens.
    """

    version: str
    instructions: str
    examples: tuple[tuple[str, str], ...]
    compact: bool = False

    @property
    def separators(self) -> tuple[str, str]:
        return (",", ":") if self.compact else (", ", ": ")

    def with_examples(self, examples: Iterable[tuple[str, object]]) -> "Prompt":
        spelled = partial(json.dumps, ensure_ascii=False, separators=self.separators)
        return replace(self, examples=tuple((given, spelled(it)) for given, it in examples))

    def conversation(self, text: str) -> list[dict[str, str]]:
        turns = [{"role": "system", "content": self.instructions}]
        for given, reply in self.examples:
            turns += [{"role": "user", "content": given}, {"role": "assistant", "content": reply}]
        return [*turns, {"role": "user", "content": text}]


@cache
def load_prompt(name: str) -> Prompt:
    source = files("graphmem.models").joinpath(f"prompts/{name}.toml").read_text("utf-8")
    fields = tomllib.loads(source)
    digest = hashlib.sha256(source.encode()).hexdigest()[:8]
    compact = fields.get("compact", False)
    prompt = Prompt(f"{name}-{digest}", fields["instructions"].strip(), (), compact)
    return prompt.with_examples(
        (it["given"].strip(), json.loads(it["reply"])) for it in fields["example"]
    )
