import json

import pytest

from graphmem.answer import formats
from graphmem.errors import InvalidInputError

PET = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
FORM = {
    "type": "object",
    "$defs": {"Pet": PET},
    "properties": {
        "city": {"type": "string", "maxLength": 2},
        "pets": {"type": "array", "items": {"$ref": "#/$defs/Pet"}},
        "places": {"type": "array", "items": {"type": "string"}},
        "age": {"type": ["integer", "null"]},
        "stars": {"type": "integer", "minimum": 1},
        "certainty": {"enum": ["high", "unknown"]},
        "note": {"oneOf": [{"type": "string"}, {"const": 1}]},
    },
    "required": ["city", "pets", "places", "age", "stars", "certainty"],
}


def holding(field, **root):
    return {"type": "object", "properties": {"a": field}, **root}


def doubling(levels):
    """Small as written, and huge once its references are followed."""
    names = [f"#/$defs/{level + 1}" for level in range(levels)]
    known = {str(level): {"anyOf": [{"$ref": name}] * 2} for level, name in enumerate(names)}
    return holding({"$ref": "#/$defs/0"}, **{"$defs": known | {str(levels): {"type": "null"}}})


@pytest.mark.parametrize(
    "schema",
    [
        {},
        {"type": "array"},
        holding({"allOf": [PET]}),
        holding({"type": "object", "additionalProperties": PET}),
        holding({"type": "date"}),
        holding({"type": {}}),
        holding({"enum": []}),
        holding({"$ref": "https://example.test/schema"}),
        holding({"$ref": "#/$defs/A"}, **{"$defs": {"A": holding({"$ref": "#/$defs/A"})}}),
        holding(True),
        holding(PET, required="a"),
        doubling(15),
    ],
)
def test_a_schema_that_cannot_be_obeyed_is_refused(schema):
    with pytest.raises(InvalidInputError, match=r"^response_format"):
        formats.simplified(schema)


@pytest.mark.parametrize(
    ("field", "content"),
    [
        ({"type": "boolean"}, None),
        ({"type": "integer"}, None),
        ({"type": "string"}, None),
        ({"enum": ["vegan", "any"]}, None),
        ({"type": ["boolean", "null"]}, '{"a": null}'),
        ({"enum": ["vegan", "Unknown"]}, '{"a": "Unknown"}'),
    ],
)
async def test_what_memory_cannot_give_is_null_and_never_a_value(talk, field, content):
    schema = formats.simplified(holding(field, required=["a"]))
    answer = await talk.ask("ana", "Where does Ana live?", schema=schema)
    assert (answer.content, answer.status, answer.citations) == (content, "unknown", [])
    assert talk.engine.models.answerer.texts("fill") == []


async def test_a_field_that_the_facts_leave_open_is_left_out_or_voids_the_form(talk):
    await talk.say("ana", "I live in Oslo.")
    talk.engine.models.answerer.form = {"city": "Oslo", "drives": None}
    fields = {"city": {"type": "string"}, "drives": {"type": "boolean"}}

    async def asked(*required):
        schema = formats.simplified({"properties": fields, "required": [*required]})
        answer = await talk.ask("ana", "Where does Ana live?", schema=schema)
        return answer.content, answer.status

    assert await asked("city") == ('{"city": "Oslo"}', "answered")
    assert await asked("city", "drives") == (None, "inconclusive")


async def test_a_name_that_no_evidence_has_is_left_out(talk):
    await talk.say("ana", "I live in Oslo.")
    honest = {"city": "Oslo", "age": None, "stars": 3, "certainty": "high"}
    talk.engine.models.answerer.form = honest | {
        "pets": [{"name": "Rex"}],
        "places": ["Oslo", "Graz"],
    }
    answer = await talk.ask("ana", "Where does Ana live?", schema=formats.simplified(FORM))
    assert json.loads(answer.content) == honest | {"pets": [{"name": ""}], "places": ["Oslo"]}
    assert answer.citations
