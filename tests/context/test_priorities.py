import re

from tests.support.talk import day


async def crowd(house):
    stamps = [f"Ana bought stamp number {n}." for n in range(40)]
    stated = [{"content": it, "observer_id": "bot", "observed_id": "ana"} for it in stamps]
    await house.call("POST", "/conclusions", {"conclusions": stated})
    await house.say("quiet", "Hello.")


async def test_age_drops_no_order_or_pinned_belief(house):
    for text in ("I keep goats.", "Never use emojis."):
        await house.say("quiet", text, created_at=str(day(0)))
    await house.call("POST", f"/conclusions/{(await house.belief('goats'))['id']}/pin")
    await crowd(house)
    text = await house.known(max_conclusions=8)
    assert ("goats" in text, "emojis" in text, "number 39" in text) == (True, True, True)
    assert (await house.known(tokens=30)).endswith("] Ana keeps goats.")


async def test_a_context_that_must_be_cut_says_nothing_twice(house):
    await crowd(house)
    await house.say("quiet", "I live in Oslo.")
    for query in ({}, {"search_query": "Oslo"}):
        found = await house.call("GET", "/peers/bot/context", target="ana", tokens=400, **query)
        text = "\n".join([found["representation"], *(found["peer_card"] or [])])
        stamps = re.findall(r"number \d+", text)
        assert (text.count("Oslo"), len(stamps)) == (1, len({*stamps}))
        assert len(stamps) > 10
        assert query or "number 39" in stamps
        assert ("Oslo" in found["representation"]) == bool(query)
