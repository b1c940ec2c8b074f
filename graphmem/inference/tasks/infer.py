"""What follows from some notes and what recurs in them, each with a second look."""

from collections.abc import AsyncIterator, Sequence

from graphmem.inference.authorship import chance_that
from graphmem.inference.tasks.base import NULL, Call, record, words
from graphmem.text.sentences import one_line

PROMPT, PATTERN_PROMPT, SOUND_PROMPT = "infer", "generalise", "sound"
_SENTENCE = {"anyOf": [words(160), NULL]}
# Asked what follows, a small model defines a word or guesses. A narrow question steadies it.
_QUESTIONS = [
    "What does it rule out?",
    "What would not suit them?",
    "What do they need?",
    "When are they busy?",
    "Which country or language?",
    "How are they related?",
    "Who is that?",
    "Who can help with what?",
    "What can they do?",
    "nothing",
]


async def consequences(call: Call, notes: Sequence[str], most: int) -> AsyncIterator[str]:
    """Each answers another question. They end when the model finds none."""
    questions, text = [*_QUESTIONS], "\n".join(map(one_line, notes))
    for _ in range(most):
        reply = await call(PROMPT, text, record(ask={"enum": questions}, follows=_SENTENCE))
        if not (wording := one_line(reply["follows"] or "")):
            return
        yield wording
        questions = [it for it in questions if it != reply["ask"]]


async def soundness(call: Call, notes: Sequence[str], conclusion: str) -> float:
    """The chance that it is more than a guess."""
    text = "\n".join([*map(one_line, notes), f"Conclusion: {conclusion}"])
    reply = await call(
        SOUND_PROMPT, text, record(None, **{"it is": {"enum": ["sound", "a guess"]}})
    )
    return chance_that(reply, "it is", "sound", if_untold=1)


async def pattern(call: Call, notes: Sequence[str]) -> str | None:
    text = "\n".join(f"- {one_line(note)}" for note in notes)
    reply = await call(PATTERN_PROMPT, text, record(pattern=_SENTENCE))
    return one_line(reply["pattern"] or "") or None


async def instances(call: Call, habit: str, notes: Sequence[str]) -> set[int]:
    schema = record(None, **{str(at + 1): {"enum": ["yes", "no"]} for at in range(len(notes))})
    numbered = [f"{number}. {one_line(note)}" for number, note in enumerate(notes, 1)]
    reply = await call("instances", "\n".join([*numbered, f"Habit: {habit}"]), schema)
    return {at for at in range(len(notes)) if reply[str(at + 1)] == "yes"}
