"""The model's one task in derivation: restate a sentence so that it stands alone."""

import re

from graphmem.derive import cues
from graphmem.derive.candidates import Candidate
from graphmem.inference.interfaces import Generator, Task
from graphmem.inference.prompts import load_prompt
from graphmem.language.names import Person
from graphmem.language.words import words

PROMPT = "restate"
_FIRST_PERSON = ("I", "my", "myself", "we", "our")
_GENDERED = (("she", "her", "hers", "herself"), ("he", "him", "his", "himself"))
_CODE = re.compile(r"(?<![^\W_])[^\W_]++(?:[./_]++[^\W_]++)++")


async def restate(
    generator: Generator, candidate: Candidate, speaker: Person, instructions: str | None = None
) -> str | None:
    """The model's wording, None if it sees no fact, and "" if it did not finish."""
    lines = [f"Guidance: {instructions}"] if instructions else []
    lines.append(f"Speaker: {speaker.name}")
    if candidate.prompted_by:
        lines.append(f"Replying to: {candidate.prompted_by.text}")
    if candidate.earlier:
        lines.append(f"Just said: {candidate.earlier.text}")
    lines.append(f"Sentence: {candidate.said.text}")
    sentence = {"type": "string", "pattern": f"^{literal(_opening(candidate))}.+$"}
    fact = {"anyOf": [sentence, {"type": "null"}]} if candidate.doubtful else sentence
    schema = {
        "type": "object",
        "properties": {"fact": fact},
        "required": ["fact"],
        "additionalProperties": False,
    }
    # Room for the name several times over: an id such as "U02AB_9917" is many tokens.
    limit = 40 + len(candidate.said.text) // 2 + 2 * len(speaker.name)
    text = "\n".join(lines)
    task = Task(load_prompt(PROMPT), text, schema, limit, avoid=pronouns_to_avoid(text))
    reply = await generator.generate(task)
    if reply is None:
        return ""
    if reply["fact"] is None:
        return None
    return _as_spelled(" ".join(str(reply["fact"]).split()), candidate.said.text)


def _as_spelled(fact: str, said: str) -> str:
    """ "setup.py" is another file with a capital, even at the start of a sentence."""
    written = _CODE.findall(said)
    spellings = {name.casefold(): name for name in written}
    return _CODE.sub(
        lambda it: it[0] if it[0] in written else spellings.get(it[0].casefold(), it[0]), fact
    )


def _opening(candidate: Candidate) -> str:
    """Free to recast a sentence, a small model changes what it means."""
    if candidate.subject:
        return candidate.subject.name
    opening = cues.impersonal_opening(candidate.said.text)
    return opening[:1].upper() + opening[1:] if opening.split(" ")[0].islower() else opening


def pronouns_to_avoid(text: str) -> tuple[str, ...]:
    """A gender guessed from a name would be an invented detail."""
    present = set(words(text))
    unstated = [forms for forms in _GENDERED if not present.intersection(forms)]
    return (*_FIRST_PERSON, *(word for forms in unstated for word in forms))


def literal(text: str) -> str:
    """`re.escape` also escapes what other regex dialects refuse to see escaped."""
    return re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", text)
