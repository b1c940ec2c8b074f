"""Putting a proved answer into the form that a client asked for."""

import json
import math
from typing import Any

from graphmem.answer.composing import MAX_QUESTION_LENGTH
from graphmem.answer.subjects import Inquiry
from graphmem.errors import InvalidInputError
from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.language.sentences import one_line
from graphmem.language.words import specifics, terms
from graphmem.records import Json

PROMPT = "fill"
MAX_TOKENS = 700
_LONGEST_FORM = 2500
_LONGEST_STRING, _MOST_ITEMS = 400, 10
_UNKNOWN = ("unknown", "not known", "none", "n/a", "unclear", "low")


async def filled(generator: Generator, schema: Json, inquiry: Inquiry, answer: list[str]) -> str:
    """JSON text that fits `schema`. With no answer it is blank, and the model is not asked."""
    if not answer:
        return json.dumps(blank(schema), ensure_ascii=False)
    facts = f"Facts: {' '.join(answer)}\nQuestion: {one_line(inquiry.text)[-MAX_QUESTION_LENGTH:]}"
    text = f"Form: {_sketch(schema)[:_LONGEST_FORM]}\n{facts}"
    task = Task(load_prompt(PROMPT), text, _grammar(schema), MAX_TOKENS, Urgency.CHAT)
    if (reply := await generator.generate(task)) is None:
        raise InvalidInputError(f"response_format: the reply did not fit in {MAX_TOKENS} tokens.")
    given = set(terms(text)) | specifics(text)
    return json.dumps(_without_inventions(reply, schema, given), ensure_ascii=False)


def blank(schema: Json) -> Any:
    """The value that claims least."""
    if _allows_null(schema):
        return None
    if "anyOf" in schema:
        return blank(schema["anyOf"][0])
    if "enum" in schema:
        modest = (one for word in _UNKNOWN for one in schema["enum"] if str(one).lower() == word)
        return next(modest, schema["enum"][0])
    if schema["type"] == "object":
        return {name: blank(schema["properties"][name]) for name in schema["required"]}
    least = schema.get("minimum")
    number = max(math.ceil(least), 0) if isinstance(least, int | float) else 0
    return {"string": "", "boolean": False, "array": []}.get(schema["type"], number)


def _allows_null(schema: Json) -> bool:
    direct = schema.get("type") == "null" or None in schema.get("enum", [])
    return direct or any(map(_allows_null, schema.get("anyOf", [])))


def _grammar(schema: Json) -> Json:
    """Bounded, so that a model which repeats itself still ends."""
    if "anyOf" in schema:
        return {"anyOf": [_grammar(option) for option in schema["anyOf"]]}
    if "enum" in schema:
        return {"enum": schema["enum"]}
    if schema["type"] == "array":
        return {"type": "array", "items": _grammar(schema["items"]), "maxItems": _MOST_ITEMS}
    if schema["type"] != "object":
        return {"type": schema["type"]} | (
            {"maxLength": _LONGEST_STRING} if schema["type"] == "string" else {}
        )
    fields = schema["properties"]
    return {
        "type": "object",
        "properties": {name: _grammar(field) for name, field in fields.items()},
        # Left free, a small model skips a field that it could fill.
        "required": [n for n in fields if n in schema["required"] or _allows_null(fields[n])],
        "additionalProperties": False,
    }


def _sketch(schema: Json) -> str:
    """The schema in few tokens, as the prompt's examples show it."""
    if "anyOf" in schema:
        shape = " or ".join(map(_sketch, schema["anyOf"]))
    elif "enum" in schema:
        shape = " or ".join(json.dumps(one, ensure_ascii=False) for one in schema["enum"])
    elif schema["type"] == "object":
        shape = "{" + ", ".join(f"{n}: {_sketch(f)}" for n, f in schema["properties"].items()) + "}"
    else:
        shape = f"[{_sketch(schema['items'])}]" if schema["type"] == "array" else schema["type"]
    meaning = schema.get("description")
    return one_line(f"{shape} ({meaning})" if meaning else shape)


def _without_inventions(value: Any, schema: Json, given: set[str]) -> Any:
    """Text with a name or a number that the model was not given is blanked."""
    kinds: dict[type, str] = {str: "string", list: "array", dict: "object"}
    fitting = [one for one in _options(schema) if one.get("type", "") == kinds.get(type(value))]
    if isinstance(value, dict):
        fitting = [one for one in fitting if value.keys() <= one["properties"].keys()]
    if not fitting:
        return value
    if isinstance(value, dict):
        fields = fitting[0]["properties"]
        return {
            name: _without_inventions(item, fields[name], given) for name, item in value.items()
        }
    if isinstance(value, list):
        items = [_without_inventions(item, fitting[0]["items"], given) for item in value]
        return [item for item in items if item not in ("", None)]
    # A lone word is a name, though it opens the text.
    marked = specifics(f"a {value}" if len(value.split()) <= 2 else value)
    return value if marked <= given else blank(schema)


def _options(schema: Json) -> list[Json]:
    return (
        [one for option in schema["anyOf"] for one in _options(option)]
        if "anyOf" in schema
        else [schema]
    )
