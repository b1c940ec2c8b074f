"""Having the model word an answer from a page of notes."""

import re
from collections.abc import Callable

from pydantic_core import from_json

from graphmem.answer.asking import Kind
from graphmem.answer.notes import Note
from graphmem.answer.pages import written
from graphmem.answer.subjects import Inquiry
from graphmem.inference.interfaces import Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.language.sentences import one_line
from graphmem.records import Json

PROMPT, BRIEF_PROMPT, COUNT_PROMPT = "answer", "answer_briefly", "count"
MAX_QUESTION_LENGTH = 1000
_MAX_TOKENS = {PROMPT: 200, BRIEF_PROMPT: 70, COUNT_PROMPT: 100}
_MAX_CHARACTERS = {PROMPT: 700, BRIEF_PROMPT: 200, COUNT_PROMPT: 300}
_OPENING = re.compile(r'\s*\{\s*"answer"\s*:\s*"')


def prompt_for(inquiry: Inquiry, brief: bool) -> str:
    return COUNT_PROMPT if inquiry.kind == Kind.COUNT else BRIEF_PROMPT if brief else PROMPT


def question_line(inquiry: Inquiry) -> str:
    text = inquiry.in_third_person
    unnamed = [one.name for one in inquiry.subjects if one.name not in text]
    about = f" about {' and '.join(unnamed)}" if unnamed else ""
    return f"Question{about}: {one_line(text)[-MAX_QUESTION_LENGTH:]}"


def task_for(
    prompt: str,
    inquiry: Inquiry,
    page: list[Note],
    guidance: str,
    on_words: Callable[[str], None] | None = None,
) -> Task:
    """`on_words` is called with the answer so far."""
    lines = [
        written(page),
        *([f"Guidance: {guidance}"] if guidance else []),
        question_line(inquiry),
    ]
    text = {"type": "string", "maxLength": _MAX_CHARACTERS[prompt]}
    schema = {
        "type": "object",
        "properties": {"answer": {"anyOf": [text, {"type": "null"}]}},
        "required": ["answer"],
        "additionalProperties": False,
    }

    def on_text(reply: str) -> None:
        if on_words and _OPENING.match(reply):
            on_words(from_json(reply, allow_partial="trailing-strings").get("answer", ""))

    return Task(
        load_prompt(prompt),
        "\n".join(lines),
        schema,
        _MAX_TOKENS[prompt],
        Urgency.CHAT,
        on_text=on_text if on_words else None,
    )


def answer_in(reply: Json | None) -> str:
    return one_line(str(reply["answer"])) if reply and reply["answer"] else ""
