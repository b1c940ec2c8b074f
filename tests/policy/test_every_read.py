"""No read gives a belief outside its venue, lifetime, profile or consent, whatever was said."""

import os
import random
from dataclasses import dataclass, field, replace

import pytest

from tests.support.house import ago

SEEDS = int(os.environ.get("GRAPHMEM_TEST_MACHINE_SEEDS", "1"))
VENUES = {
    "deploy": {"server": "acme", "channel": "deploy"},
    "design": {"server": "acme", "channel": "design"},
    "code": {"server": "acme", "channel": "deploy", "repo": "shop", "task": "T-1"},
    "bare": {},
}
ALL = ("server", "channel", "repo", "task")
# For each: the levels that bind it, its days in a venue, the days that it states, and its profiles.
SAYINGS = {
    "Always cite sources from {}.": (ALL, 90, None, ["coding"]),
    "In this Discord, always quote sources from {}.": (("server",), 90, None, ["coding"]),
    "For this thread, never link to {}.": ((*ALL, "session"), 7, 7, ["coding"]),
    "I prefer {} tea.": (ALL, 180, None, []),
    "For the next 20 days, I prefer {} wine.": (ALL, 20, 20, []),
    "I am on call for {}.": (ALL, 365, None, ["orchestrator"]),
    "I visited {}.": ((), None, None, []),
}
AGES = (1, 12, 60, 120, 250, 500)


@dataclass
class Said:
    mark: str
    venue: dict
    days: int | None
    age: int
    profiles: list
    belief: dict = field(repr=False)

    def applies(self, venue, profile, in_a_session):
        is_there = venue is None or self.venue.items() <= venue.items()
        is_there = is_there and not (in_a_session and "session" in self.venue)
        is_in_time = self.days is None or self.age < self.days
        return is_there and is_in_time and profile in (None, "assistant", *self.profiles)


class Peaceable:
    """The sayings differ only in a name, which the scripted verifier takes for a conflict."""

    async def conflict(self, pairs, urgency):
        return [0] * len(pairs)


async def speak(house, chance, number):
    text, session = chance.choice([*SAYINGS]), chance.choice([*VENUES])
    levels, days, stated, profiles = SAYINGS[text]
    mark, age, here = f"Zed{number}x", chance.choice(AGES), VENUES[session] | {"session": session}
    await house.say(session, text.format(mark), created_at=ago(age))
    venue = {level: here[level] for level in levels if level in here}
    belief = await house.belief(mark)
    return Said(mark, venue, days if VENUES[session] else stated, age, profiles, belief)


async def govern(house, chance, said):
    path = f"/conclusions/{said.belief['id']}"
    if chance.random() < 0.5:
        await house.call("POST", f"{path}/pin")
        said.days = None
    elif "session" not in said.venue:
        said.venue = {level: said.venue[level] for level in said.venue if chance.random() < 0.5}
        await house.call("POST", f"{path}/widen", {"venue": said.venue})


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_no_read_gives_what_does_not_apply(house, engine, seed):
    engine.models = replace(engine.models, contradiction_scorer=Peaceable())
    chance = random.Random(seed)
    for session, venue in VENUES.items():
        await house.open(session, **venue)
    said = [await speak(house, chance, number) for number in range(14)]
    for one in chance.sample(said, 4):
        await govern(house, chance, one)
    query = " ".join(one.mark for one in said)

    shown = hidden = 0
    for venue in (None, *filter(None, VENUES.values()), {"server": "other"}):
        lens = {
            "venue": venue,
            "profile": chance.choice([None, "assistant", "coding", "orchestrator"]),
        }
        reads = await house.every_read(query, **{name: it for name, it in lens.items() if it})
        for route, text in reads.items():
            due = {it.mark for it in said if it.applies(**lens, in_a_session=route == "session")}
            found = {it.mark for it in said if it.mark in text}
            assert found <= due, (route, lens)
            if route in ("representation", "context", "session", "list", "query"):
                assert found == due, (route, lens)
            shown, hidden = shown + len(found), hidden + len(said) - len(due)
    assert min(shown, hidden) > 20

    await (
        house.rule(require_opt_in=True)
        if seed % 2
        else house.call("PUT", "/peers/ana/consent", {"consent": "none"})
    )
    assert [route for route, text in (await house.every_read(query)).items() if "Zed" in text] == []
