"""What the probe may end, and what it may overrule."""

from dataclasses import replace

import pytest

from graphmem.language.names import Person
from graphmem.revise import probing
from graphmem.revise.judging import Court, Statement
from tests.support.models import ScriptedProber, scripted_models
from tests.support.talk import day

ANA, BEN = Person("ana", "Ana"), Person("ben", "Ben")
PAIRS = """
Ana lives in Oslo. | Ana is a Porto resident now. | 5 | changes
Ana lives in Oslo. | Ana is a Porto resident. | 5 | differs
Ana smokes. | Off the cigarettes at last. | 5 | changes
Ana has a dog named Rex. | Ana buried Rex in the garden. | 5 | changes
Ana broke an arm. | Ana has never fractured a bone. | 5 | clashes
Ana lives in Oslo. | Ana is a Porto resident now. | 1 |
Ana has a daughter named Luz. | Ana's baby girl Paloma arrived. | 5 |
Ana sang on Sunday. | Ana is a Porto resident now. | 5 |
Ana lives in Oslo. | Ana is also a Porto resident. | 5 |
Ana lives in Oslo. | Ana is a moon resident now, lol. | 5 |
Ana lives in Oslo. | Ana's sister is a Porto resident now. | 5 |
Ana drives a Fiat. | Ana is driving an Audi until Friday. | 5 |
Ana leads the Atlas project. | Ana stepped down from the Beacon project. | -5 |
Ana moved to Oslo. | Ana moved to Porto. | -5 | changes
Ana lives in Oslo. | Ana never said they live in Oslo. | -5 | denies
"""


async def bearing(earlier, later, odds, fixed=False):
    court = Court(replace(scripted_models(), prober=ScriptedProber({later.content: odds}, fixed)))
    await court.probe(later, [earlier])
    return await court.bearing(later, earlier)


def said(text, about=ANA, **more):
    return Statement(text, text, about, **more)


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
async def test_what_the_odds_come_to(line):
    earlier, later, odds, expected = (part.strip() for part in line.split("|"))
    assert await bearing(said(earlier), said(later), int(odds)) == (expected or None)


async def test_who_speaks_and_how_decides_too():
    home, gate = said("Ana lives in Oslo."), said("Ana's flight leaves from gate 23.")
    assert await bearing(home, said("Ben is a Porto resident now.", BEN), 5) is None
    assert await bearing(home, said("Ana is a Porto resident now.", stated=True), 5) is None
    assert await bearing(home, said("Ana is a Porto resident."), 5, fixed=True) == "clashes"
    assert await bearing(gate, said("Gate 32.", corrects=True), 1) == "corrects"
    assert await bearing(gate, said("Gate 32."), 1) is None


async def test_it_reads_a_few_rivals_and_ends_a_belief_in_either_order(talk, engine, script):
    prober = ScriptedProber({"Ana is a Porto resident now.": 5})
    engine.models = replace(engine.models, prober=prober)
    await talk.say("ana", "I am a Porto resident now.", at=day(9))
    await talk.say("ana", "I live in Oslo.", at=day(0))
    assert await talk.known("ana") == ["Ana is a Porto resident now."]

    court = Court(engine.models)
    prober.pairs.clear()
    await court.probe(said("Ana is tall."), [said(f"Ana rents room {n}.") for n in range(30)])
    assert len(prober.pairs) == 4


@pytest.mark.parametrize(
    ("text", "odds", "is_learned"),
    [
        ("I live in my freezer now lol", 2, False),
        ("I live in Porto now lol", -2, True),
        ("I live in Atlantis now.", 4, False),
        ("I live in Atlantis now.", 2, True),
        ("I love goat yoga.", 9, True),
    ],
)
async def test_a_jest_about_oneself_is_not_learned(talk, engine, text, odds, is_learned):
    engine.models = replace(engine.models, prober=ScriptedProber(jokes={"I": odds}))
    outcome = await talk.outcome(await talk.say("ana", text))
    assert bool(outcome.conclusion_ids) == is_learned
    assert is_learned or "a joke" in outcome.reason


def test_the_end_of_a_job_is_an_event_that_nothing_ends():
    later, earlier = (
        Statement(it, it, ANA) for it in ("Friday works for Ana.", "Ana lost their job.")
    )
    assert not probing.could_end(later, earlier)
