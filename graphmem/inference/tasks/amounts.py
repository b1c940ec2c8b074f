"""The amounts that a question needs, and what to do with them. Code does the sum."""

from dataclasses import dataclass
from typing import Literal, get_args

from graphmem.inference.tasks.calling import Call, array, record, source, words

PROMPT = "amounts"
_MOST_AMOUNTS = 12

Operation = Literal[
    "latest", "earliest", "sum", "difference", "product", "ratio", "percent", "mean"
]


@dataclass(frozen=True)
class Amount:
    source: int
    fact: str
    number: float


@dataclass(frozen=True)
class Amounts:
    """`unit` is how to write the result, which takes the place of its `#`."""

    found: list[Amount]
    operation: Operation
    unit: str


async def amounts(call: Call, text: str, sources: int) -> Amounts:
    amount = record(source=source(sources), fact=words(200), number={"type": "number"})
    schema = record(
        needs=words(60),
        amounts=array(amount, _MOST_AMOUNTS),
        operation={"enum": [*get_args(Operation)]},
        unit=words(40),
    )
    reply = await call(PROMPT, text, schema)
    found = [Amount(it["source"], it["fact"], it["number"]) for it in reply["amounts"]]
    return Amounts(found, reply["operation"], reply["unit"])
