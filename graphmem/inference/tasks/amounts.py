"""The amounts that a question needs, and the formula that joins them. Code works it out."""

from collections.abc import Collection
from dataclasses import dataclass

from graphmem.inference.tasks.base import NULL, Call, array, record, words

PROMPT = "amounts"
_MOST_IN_A_SOURCE = 5
# A small model skips sources unless it must reply for each. Only a strong one gets longer pages.
_MOST_GONE_THROUGH = 20
_NUMBER = r"\(?[0-9]{1,12}(\.[0-9]{1,4})?\)?"
_FORMULA = {"type": "string", "pattern": rf"^\(?{_NUMBER}( [-+*/] {_NUMBER}){{0,15}}$"}


@dataclass(frozen=True)
class Amount:
    source: int
    fact: str
    number: float


@dataclass(frozen=True)
class Amounts:
    """With no `formula`, something is missing. The result takes the place of the `unit`'s `#`."""

    found: list[Amount]
    formula: str
    unit: str


async def amounts(
    call: Call, question: str, text: str, sources: int, used: Collection[int] = ()
) -> Amounts:
    """Told which sources must be `used`, the model must also write a formula.

    It reads the `question` before the `text` too, so that it knows what to look for.
    """
    amount, numbers = record(fact=words(200), number={"type": "number"}), range(1, sources + 1)
    listed = {str(it): array(amount, _MOST_IN_A_SOURCE, int(it in used)) for it in numbers}
    formula = _FORMULA if used else {"anyOf": [_FORMULA, NULL]}
    schema = record({"unit": words(40)}, needs=words(100), **listed, formula=formula)
    if sources > _MOST_GONE_THROUGH:
        schema["required"] = ["needs", *map(str, used), "formula"]
    reply = await call(PROMPT, f"{question}\nSources:\n{text}", schema)
    found = [
        Amount(number, it["fact"], it["number"])
        for number in numbers
        for it in reply.get(str(number), [])
    ]
    return Amounts(found, reply["formula"] or "", reply.get("unit", "#"))
