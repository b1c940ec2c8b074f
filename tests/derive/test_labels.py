"""What the model says of a fact for a workspace's policy."""

import pytest

from tests.support.coding import prompt
from tests.support.jobs import cypher

RULE = "Never change RATE in src/tax.py without asking finance."


async def test_beliefs_are_filed_and_filtered_by_the_workspaces_own_categories(house, engine):
    await house.rule(categories={"pets": "animals at home", "home": ""})
    replies = ["pets", "none of these"]
    engine.models.deriver.replies["category"] = [{"topic": "", "category": it} for it in replies]
    await house.say("quiet", "I keep two cats. I play the oboe.")
    assert [it["category"] for it in await house.beliefs()] == ["pets", None]
    [cats] = await house.beliefs(category="pets")
    assert await house.beliefs(category="home") == []
    assert "- pets: animals at home\n- home\n" in engine.models.deriver.texts("category")[0]

    edit = {"content": "Ana keeps three cats."}
    assert (await house.call("POST", f"/conclusions/{cats['id']}/edit", edit))["category"] == "pets"


async def test_without_categories_the_model_is_not_asked(talk):
    await talk.say("ana", "I keep two cats.")
    assert talk.engine.models.deriver.texts("category") == []


async def test_the_model_decides_whether_a_wish_is_too_private_for_a_briefing(desk, engine):
    engine.models.deriver.replies["life_area"] = [{"area": "software"}, {"area": "health"}]
    await desk.work("s", prompt(RULE), prompt("Never send me long diffs, they bring on my aura."))
    text = (await desk.briefing())["text"]
    assert ("RATE" in text, "aura" in text) == (True, False)


async def test_a_name_that_opens_a_note_is_linked_if_the_model_found_it(talk, engine):
    note = {"line": 1, "note": "Biro is a greyhound.", "kind": "fact", "names": ["Biro", "Rex"]}
    engine.models.deriver.replies["read"] = {"sort": "news", "notes in": "English", "notes": [note]}
    await talk.say("ana", "Biro is a greyhound.")
    linked = "MATCH (:Observation {workspace: $w})-[:MENTIONS]->(e) RETURN e.name AS name"
    names = {it["name"] for it in await cypher(engine.graph, linked, w=talk.workspace.uid)}
    assert ("Biro" in names, "Rex" in names) == (True, False)


@pytest.mark.parametrize(("verdict", "kinds"), [("a rule", ["instruction"]), ("once", [])])
async def test_an_order_that_one_reply_settles_is_no_standing_instruction(talk, verdict, kinds):
    talk.engine.models.deriver.replies["lasting"] = {"it is": verdict}
    await talk.say("ana", "Always answer in French.")
    assert [it.kind for it in await talk.beliefs()] == kinds
