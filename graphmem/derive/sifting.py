"""The kind of each sentence of a message: a probe's verdict, with the rules' as a prior."""

import math
import re
from dataclasses import dataclass
from typing import cast

from graphmem.derive import cues
from graphmem.derive.own_words import own_sentences
from graphmem.derive.trimming import trimmed
from graphmem.inference.interfaces import Models, Urgency
from graphmem.language.words import is_english, words
from graphmem.policy import decisions, durations, kinds, requests, topics, venues
from graphmem.policy.rules import BOUND, Kind
from graphmem.store.observations import Turn

# Added to the logarithm of the probability of what the rules say.
RULES_WEIGHT = 2
# For a sentence that would be passed over to be kept, or one that would be kept to be passed over.
SURE = 0.6
# With no venue, the probe by itself must be the first if the rules agree, and else the second.
LIKELY, CERTAIN = 0.75, 0.95
STANDING: tuple[Kind, ...] = (*BOUND, "project_fact")
_MOST_SENTENCES = 60


@dataclass(frozen=True)
class Verdict:
    """With no `kind`, it is a request for one thing, or says nothing that lasts."""

    kind: Kind | None
    is_sure: bool = True
    likeliest: Kind | None = None
    is_a_decision: bool = False
    is_an_errand: bool = False

    @property
    def stands(self) -> bool:
        return self.is_sure and self.kind in STANDING


async def verdicts(models: Models, turn: Turn) -> dict[int, Verdict]:
    """By where each sentence starts."""
    content, in_repo = turn.message.content, "repo" in venues.as_fields(turn.venue)
    own = own_sentences(content)[0][:_MOST_SENTENCES]
    said = {start: trimmed(content[start:end], turn.others) for start, end in own}
    said = {at: text for at, text in said.items() if len(words(text)) > 1 and is_english(text)}
    plain = {at: found for at, text in said.items() if in_repo and (found := _in_a_repo(text))}
    rest = {at: text for at, text in said.items() if at not in plain}
    return plain | await _sifted(models, turn, rest, in_repo)


def _in_a_repo(text: str) -> Verdict | None:
    """The probe takes "we decided to…" for news, and many an errand for a preference."""
    if decisions.is_a_decision(text):
        return Verdict("project_fact", likeliest="project_fact", is_a_decision=True)
    if requests.is_a_convention(text):
        kind = _in_its_place("instruction", text)
        return Verdict(kind, likeliest=kind)
    return Verdict(None, is_an_errand=True) if requests.is_an_errand(text) else None


async def _sifted(
    models: Models, turn: Turn, said: dict[int, str], in_repo: bool
) -> dict[int, Verdict]:
    ruled = {at: by_rules(text, in_repo) for at, text in said.items()}
    if not (models.sorter and said):
        is_ruled = bool(turn.venue or venues.level_named(turn.message.content))
        return {
            at: Verdict(it, is_ruled or it in ("instruction", None)) for at, it in ruled.items()
        }
    probed = await models.sorter.kinds(list(said.values()), Urgency.BACKGROUND)
    return {
        at: weighed(logs, ruled[at], said[at], bool(turn.venue))
        for at, logs in zip(said, probed, strict=True)
    }


def by_rules(text: str, in_repo: bool = False) -> Kind | None:
    is_a_request = requests.command_in(text) or cues.QUESTION.search(text)
    if is_a_request and not requests.is_standing(text):
        return None
    return kinds.kind_of(text, not cues.SINGULAR.search(text), in_repo)


def weighed(logs: dict[str, float], ruled: Kind | None, text: str, placed: bool = True) -> Verdict:
    # The rules say "attribute" of all that they do not know.
    hinted = None if ruled == "attribute" else ruled or "none"
    odds = {kind: math.exp(it + RULES_WEIGHT * (kind == hinted)) for kind, it in logs.items()}
    best, lasting = (max(it, key=odds.__getitem__) for it in (odds, odds.keys() - {"none"}))
    alike = STANDING if best in STANDING else (best,)
    share = sum(odds[it] for it in alike) / sum(odds.values())
    is_sure = share >= SURE
    if best in STANDING and not placed:  # Between friends, an order is mostly advice.
        alone = sum(math.exp(logs[it]) for it in STANDING)
        is_certain = alone >= CERTAIN and requests.is_about_work(text)
        is_likely = alone >= LIKELY or requests.is_limited(text)
        is_sure = is_certain or (ruled in STANDING and is_likely)
    likeliest = _in_its_place(cast("Kind", lasting), text)
    return Verdict(None if best == "none" else likeliest, is_sure, likeliest)


def _in_its_place(kind: Kind, text: str) -> Kind:
    """An order for a whole repository is its rule, and one for a thread or a week is not."""
    level = venues.level_named(text)
    is_personal = re.search(r"\b(?:i|me|my)\b", text, re.IGNORECASE) or durations.is_stated(text)
    if kind == "instruction" and level == "repo" and not is_personal:
        return "project_fact"
    if kind == "project_fact" and level in ("session", "task", "channel", "server"):
        return "instruction"
    is_routing = level is None and topics.routes(text) and requests.command_in(text)
    return "instruction" if kind == "project_fact" and is_routing else kind
