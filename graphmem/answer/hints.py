"""What the wording of an English question shows, for when no model reads it."""

import re

from graphmem.answer.question import ReadQuestion
from graphmem.inference.tasks.plan import AnswerPlan, QuestionKind
from graphmem.text.words import stems_of, terms

_RECENT = re.compile(r"\bjust (?:say|said|ask|asked)\W*$|\b(?:last|latest) message", re.IGNORECASE)
_WITNESSES = re.compile(
    r"(?:who (?:else )?(?:knows|heard)|(?:does|did|has) (?P<who>.+?) (?:know|heard))"
    r"(?: yet)? (?:about|that|of) (?P<matter>.+?)(?: yet)?\W*$",
    re.IGNORECASE,
)
_MANNER = re.compile(
    r"^(?=.*\b(?:answer|repl[yi]|respon[ds]|(?:talk|speak|write) to))"
    r"(?=.*\b(?:should|want|like|prefer))",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:did|was|were|used to|before|previous\w*|former\w*|(?<!how )old)\b", re.IGNORECASE
)


def asks_of_the_past(inquiry: ReadQuestion) -> bool:
    return bool(_PAST.search(inquiry.short_text))


def plan_for(inquiry: ReadQuestion) -> AnswerPlan:
    text = inquiry.short_text
    if _RECENT.search(text):
        return AnswerPlan(QuestionKind.REPEAT)
    names = " ".join(person.name for person in inquiry.subjects)
    if set(terms(text)) - set(terms(names)) <= stems_of("general"):
        return AnswerPlan(QuestionKind.OVERVIEW)
    if asked := _WITNESSES.match(text):
        return AnswerPlan(
            QuestionKind.WITNESSES, (asked["who"],) if asked["who"] else (), asked["matter"]
        )
    return AnswerPlan(QuestionKind.MANNER if _MANNER.search(text) else QuestionKind.FACT)
