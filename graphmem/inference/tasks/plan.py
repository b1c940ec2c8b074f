"""What kind of question it is, and so what is needed to answer it."""

from dataclasses import dataclass
from enum import StrEnum

from graphmem.domain.types import Json
from graphmem.inference.tasks.base import Call, array, record, words

PROMPT = "plan"


class QuestionKind(StrEnum):
    FACT = "fact"
    YES_OR_NO = "yes or no"
    JUDGEMENT = "judgement"
    LIST = "list"
    NUMBER = "number"
    INTERVAL = "interval"
    ORDER = "order"
    ADVICE = "advice"
    OVERVIEW = "overview"
    MANNER = "manner"
    REPEAT = "repeat"
    WITNESSES = "witnesses"
    BELIEF = "belief"


@dataclass(frozen=True)
class AnswerPlan:
    """For `BELIEF` and `WITNESSES`: the `people` whose knowledge is asked for, and of what.

    It names the question's `language` unless that is English. If it `recalls`, it asks what the
    assistant said or did. A long question is also put `in_short`.
    """

    kind: QuestionKind = QuestionKind.FACT
    people: tuple[str, ...] = ()
    matter: str = ""
    language: str = ""
    recalls: bool = False
    in_short: str = ""


_LONG_QUESTION_WORDS = 22
_OPTIONAL = {
    "said_by": {"enum": ["assistant", "person"]},
    "people": array(words(60), 4),
    "matter": words(300),
    "language": words(20),
}


async def plan(call: Call, question: str) -> AnswerPlan:
    # A small model names the kind far better once it has said what is wanted.
    fields: dict[str, Json] = {"wants": words(24), "kind": {"enum": [*map(str, QuestionKind)]}}
    if len(question.split()) >= _LONG_QUESTION_WORDS:
        fields["in short"] = words(120)
    reply = await call(PROMPT, question, record(_OPTIONAL, **fields))
    kind = QuestionKind(reply["kind"]) if reply["kind"] in [*QuestionKind] else QuestionKind.FACT
    language = reply.get("language", "")
    language = language if language.isalpha() and language != "English" else ""
    people, recalls = tuple(reply.get("people", ())), reply.get("said_by") == "assistant"
    return AnswerPlan(
        kind, people, reply.get("matter", ""), language, recalls, reply.get("in short", "")
    )
