"""The model's one task in a chat: word an answer from the notes."""

from graphmem.answer.notes import Note
from graphmem.answer.subjects import Inquiry
from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.language.sentences import one_line

PROMPT = "answer"
MAX_QUESTION_LENGTH = 1000
_MAX_TOKENS = 160
_SCHEMA = {
    "type": "object",
    "properties": {"answer": {"anyOf": [{"type": "string", "maxLength": 600}, {"type": "null"}]}},
    "required": ["answer"],
    "additionalProperties": False,
}


async def compose(
    generator: Generator, inquiry: Inquiry, notes: list[Note], instructions: str | None = None
) -> str | None:
    # Each on one line, so that no text can pose as another note or as the question.
    lines = [f"- {one_line(note.text)}" for note in notes]
    if instructions:
        lines.append(f"Guidance: {instructions}")
    about = f" about {' and '.join(p.name for p in inquiry.subjects)}" if inquiry.subjects else ""
    lines.append(f"Question{about}: {one_line(inquiry.text)[-MAX_QUESTION_LENGTH:]}")
    task = Task(load_prompt(PROMPT), "\n".join(lines), _SCHEMA, _MAX_TOKENS, Urgency.CHAT)
    reply = await generator.generate(task)
    return one_line(str(reply["answer"])) if reply and reply["answer"] else None
