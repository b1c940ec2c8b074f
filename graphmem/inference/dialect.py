"""How one endpoint wants a task put, as learned from what it refuses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from jsonschema import Draft202012Validator

from graphmem.domain.types import Json
from graphmem.inference.interfaces import Task

_THINKING_TOKENS = 4096
# Ollama reads the first, and vLLM and llama-server the second. Other servers may refuse both.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
_LENGTHS = ("maxLength", "maxItems")
_BOUNDS = (*_LENGTHS, "minItems", "minimum", "maximum")


@dataclass(frozen=True)
class Dialect:
    """One that `thinks` is told not to, and has room if it does all the same."""

    refused: frozenset[str] = frozenset()
    thinks: bool = False

    def parameters(self, task: Task) -> Json:
        limit = "max_completion_tokens" if "max_tokens" in self.refused else "max_tokens"
        schema = _for_hosted_models(task.schema) if "schema" in self.refused else task.schema
        form = {"name": "reply", "schema": schema, "strict": True}
        optional = {"temperature": 0} | (_NO_THINKING if self.thinks else {})
        return {name: value for name, value in optional.items() if name not in self.refused} | {
            limit: task.max_tokens + _THINKING_TOKENS * self.thinks,
            "response_format": {"type": "json_schema", "json_schema": form},
        }

    def after_refusal(self, message: str) -> Self:
        """Unchanged if there is nothing left to try."""
        unusual = {*_NO_THINKING} if self.thinks else set()
        names = {"max_tokens", "temperature", "schema", *unusual}
        named = {name for name in names - self.refused if name in message.lower()}
        return replace(self, refused=self.refused | (named or unusual))

    def after_thinking(self) -> Self:
        return replace(self, thinks=True)


def checked(reply: Json, schema: Mapping[str, Any]) -> Json:
    """Without fields that were not asked for. Raises ValueError unless it then fits."""
    fields: Json = _pruned(reply, schema)
    if not Draft202012Validator(_without(schema, _LENGTHS)).is_valid(fields):
        raise ValueError("The reply does not fit its schema.")
    return fields


def _pruned(value: Any, schema: Mapping[str, Any]) -> Any:
    if isinstance(value, list) and "items" in schema:
        return [_pruned(it, schema["items"]) for it in value]
    if not (isinstance(value, dict) and "properties" in schema):
        return value
    return {
        name: _pruned(it, schema["properties"][name])
        for name, it in value.items()
        if name in schema["properties"] and (it is not None or name in schema["required"])
    }


def _for_hosted_models(schema: Mapping[str, Any]) -> Json:
    """Their strict mode wants every field required and typed, and knows few bounds."""
    return _without(schema, _BOUNDS, is_strict=True)


def _without(schema: Mapping[str, Any], keywords: tuple[str, ...], is_strict: bool = False) -> Json:
    found = {name: value for name, value in schema.items() if name not in keywords}
    if "items" in found:
        found["items"] = _without(found["items"], keywords, is_strict)
    if "anyOf" in found:
        found["anyOf"] = [_without(it, keywords, is_strict) for it in found["anyOf"]]
    if "properties" in found:
        own = {name: _without(it, keywords, is_strict) for name, it in found["properties"].items()}
        found["properties"] = own
        if is_strict:
            optional = [name for name in own if name not in found["required"]]
            own |= {name: {"anyOf": [own[name], {"type": "null"}]} for name in optional}
            found |= {"required": [*own], "additionalProperties": False}
    if is_strict and "enum" in found and all(isinstance(it, str) for it in found["enum"]):
        found["type"] = "string"
    return found
