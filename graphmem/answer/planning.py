"""Having the model split a question into calls of tools."""

from graphmem.answer.composing import question_line
from graphmem.answer.notes import Note
from graphmem.answer.pages import written
from graphmem.answer.subjects import Inquiry
from graphmem.answer.tools import TOOLS
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.language.sentences import one_line
from graphmem.records import Json

Call = tuple[str, str]

PROMPT = "plan"
_MOST_CALLS, _LONGEST_QUERY, _MAX_TOKENS = 3, 80, 90
_CALL = {"type": "string", "pattern": f"^({'|'.join(TOOLS)}): [^\\n]{{2,{_LONGEST_QUERY}}}$"}
_SCHEMA = {
    "type": "object",
    "properties": {"calls": {"type": "array", "items": _CALL, "maxItems": _MOST_CALLS}},
    "required": ["calls"],
    "additionalProperties": False,
}


def task_for(inquiry: Inquiry, tried: list[Call], found: list[Note]) -> Task:
    lines = [f"Tried: {tool}: {query}" for tool, query in tried]
    lines += [written(found)] if found else []
    text = "\n".join([*lines, question_line(inquiry)])
    return Task(load_prompt(PROMPT), text, _SCHEMA, _MAX_TOKENS, Urgency.CHAT)


def calls_in(reply: Json | None, tried: list[Call]) -> list[Call]:
    """Those that are new. An endpoint may not keep to the pattern, so the rest are left out."""
    given = (reply or {}).get("calls")
    parts = (str(call).partition(": ") for call in (given if isinstance(given, list) else []))
    calls = ((tool, one_line(query, _LONGEST_QUERY)) for tool, _, query in parts)
    new = (call for call in calls if call[0] in TOOLS and call[1] and call not in tried)
    return list(dict.fromkeys(new))[:_MOST_CALLS]
