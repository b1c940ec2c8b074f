"""Prompts, read from `models/prompts/`."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They never vary, so a model can keep them cached."""

    version: str
    instructions: str
    examples: tuple[tuple[str, str], ...]

    def conversation(self, text: str) -> list[dict[str, str]]:
        turns = [{"role": "system", "content": self.instructions}]
        for given, reply in self.examples:
            turns += [{"role": "user", "content": given}, {"role": "assistant", "content": reply}]
        return [*turns, {"role": "user", "content": text}]


@cache
def load_prompt(name: str) -> Prompt:
    source = files("graphmem.models").joinpath(f"prompts/{name}.toml").read_text("utf-8")
    fields = tomllib.loads(source)
    examples = tuple((example["given"].strip(), example["reply"]) for example in fields["example"])
    digest = hashlib.sha256(source.encode()).hexdigest()[:8]
    return Prompt(f"{name}-{digest}", fields["instructions"].strip(), examples)
