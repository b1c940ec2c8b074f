"""What is coming up, lists, timelines and totals, each seen through the lens."""

from datetime import UTC, datetime, timedelta

import pytest

from graphmem.text.dates import spelled
from graphmem.text.quantities import quantities
from tests.context.test_priorities import crowd
from tests.support.house import ago


def in_days(days):
    return spelled(datetime.now(UTC).date() + timedelta(days))


async def digest(house, observer="bot", **lens):
    return await house.call("GET", f"/peers/{observer}/digest", target="ana", **lens)


def contents(entries):
    return [it["content"] for it in entries]


async def test_what_is_coming_up_is_listed_and_reaches_a_context_when_it_is_near(house):
    for thing, days in (("wedding", 90), ("exam", 5), ("concert", -3)):
        await house.say("quiet", f"I have a {thing} on {in_days(days)}.", created_at=ago(30))
    await crowd(house)
    assert [it.split()[3] for it in contents((await digest(house))["upcoming"])] == [
        "exam",
        "wedding",
    ]
    assert len((await digest(house, as_of=ago(10)))["upcoming"]) == 3
    assert (await digest(house, "ben"))["upcoming"] == []
    known = await house.known(max_conclusions=8)
    assert ("exam" in known, "wedding" in known) == (True, False)


async def test_a_habit_has_a_running_total_that_goes_with_its_occasions(house, engine):
    engine.models.deriver.dreams["pattern"]["jogged"] = "Ana often jogs."
    said = {}
    for days, km in ((9, 8), (14, 5), (2, 12), (1, 2.5)):
        await house.open(session := f"day{days}")
        said[session] = await house.say(session, f"I jogged {km} km.", created_at=ago(days))
    await house.dream()
    [habit] = (await digest(house))["timelines"]
    assert (habit["subject"], habit["totals"]) == (
        "Ana often jogs.",
        [{"amount": 27.5, "unit": "km"}],
    )
    assert [it.split()[2] for it in contents(habit["entries"])] == ["5", "8", "12", "2.5"]
    await house.call("DELETE", f"/sessions/day2/messages/{said['day2']['id']}")
    assert "12 km" not in str(found := await digest(house))
    assert [it["totals"][0]["amount"] for it in found["timelines"]] in ([], [15.5])


async def test_beliefs_gather_under_their_subject_and_names_under_their_relation(house, engine):
    engine.models.deriver.links = {
        f"visited {it}": {"from": "Ana", "link": "visited", "to": it} for it in ("Rome", "Prague")
    }
    texts = ["I visited Rome.", "I cycled in Rome.", "I visited Prague.", "I painted Rome."]
    for at, text in enumerate(texts):
        await house.say("quiet", text, created_at=ago(9 - at))
    await house.dream()
    found = await digest(house)
    [visited], [timeline] = found["lists"], found["timelines"]
    assert (visited["relation"], [it["name"] for it in visited["items"]]) == (
        "visited",
        ["Rome", "Prague"],
    )
    assert (timeline["subject"], len(timeline["entries"]), timeline["totals"]) == ("Rome", 3, [])
    assert await digest(house, "ben") == {"upcoming": [], "lists": [], "timelines": []}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana ran 5 km in 31 minutes on 3 May 2024.", {"km": 5, "minutes": 31}),
        ("Ana paid $12.50 for a 10-mile ride.", {"$": 12.5, "miles": 10}),
        ("Ana zahlte 7,5 € um 6 pm.", {"€": 7.5}),
        ("Ana ran 5 km and cycled 20 km.", {}),
        ("Ana paid $1,250, or £3k, and rode 5-6 miles at 30 km/h.", {}),
    ],
)
def test_only_a_plain_amount_can_be_added_up(text, expected):
    assert quantities(text) == expected
