from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from graphmem.engine import Engine
from graphmem.recall.search import recall
from graphmem.records import Lens
from graphmem.store import chains, peers
from tests.support.jobs import cypher
from tests.support.talk import MONDAY, Talk


async def quotes(talk, belief):
    chain = await chains.chain(talk.engine.graph, talk.workspace, belief.id, "sources", 5)
    return [source.quote for source in chain.sources]


async def observation_count(talk):
    query = "MATCH (o:Observation {workspace: $uid}) RETURN count(o) AS count"
    return (await cypher(talk.engine.graph, query, uid=talk.workspace.uid))[0]["count"]


async def test_a_fact_is_tied_to_its_subject_its_observer_and_its_span(talk):
    message = await talk.say("ana", "Hi there! 🙂 I live in Oslo. How are you?")
    [row] = await cypher(
        talk.engine.graph,
        """
        MATCH (observer)-[:OBSERVES]->(o:Observation:Explicit {workspace: $uid})-[:ABOUT]->(about)
        MATCH (o)-[source:DERIVED_FROM]->(m:Message)
        RETURN observer.id AS observer, about.id AS about, o.content AS content, o.model AS model,
          m.id AS message, source.start AS start, source.end AS end
        """,
        uid=talk.workspace.uid,
    )
    assert (row["observer"], row["about"], row["content"]) == ("ana", "ana", "Ana lives in Oslo.")
    assert (row["message"], row["model"]) == (message.id, "scripted")
    assert message.content[row["start"] : row["end"]].endswith("I live in Oslo.")
    outcome = await talk.outcome(message)
    assert (outcome.state, outcome.conclusion_ids) == ("derived", [(await talk.beliefs())[0].id])


async def test_only_those_who_were_there_and_observe_learn(talk):
    await talk.join("ana", "ben", "cy")
    await talk.join("dee", observe_others=False)
    await talk.say("ana", "I live in Oslo.")
    await talk.leave("cy")
    await talk.say("ana", "I keep bees.")
    await talk.join("eli")
    assert await talk.known("ben") == ["Ana lives in Oslo.", "Ana keeps bees."]
    assert await talk.known("cy") == ["Ana lives in Oslo."]
    assert await talk.known("dee") == await talk.known("eli") == []
    assert await observation_count(talk) == 2


async def test_nothing_is_learned_from_or_about_an_unobserved_peer(talk):
    await talk.join("ana")
    await talk.join("ben", observe_me=False)
    own = await talk.say("ben", "I keep bees.")
    told = await talk.say("ana", "Ben keeps bees.")
    assert await talk.known() == []
    assert (await talk.outcome(own)).state == "skipped"
    assert "not observed" in (await talk.outcome(told)).reason


async def test_hearsay_is_about_the_other_and_says_who_said_it(talk):
    await talk.join("ana", "benjamin")
    await talk.say("ana", "By the way, Benjamin is allergic to peanuts.")
    [belief] = await talk.beliefs("ana")
    assert belief.content == "According to Ana, Benjamin is allergic to peanuts."
    assert (belief.observed, belief.attribution, belief.stated_by) == ("benjamin", "hearsay", "ana")


async def test_a_namesake_whom_the_speaker_never_met_is_not_meant(talk):
    await talk.join("ben", session="elsewhere")
    await talk.say("ana", "Ben is allergic to peanuts and shellfish.")
    assert await talk.known(observed="ben") == []
    assert len(await talk.known(observed="ana")) == 1


async def test_two_peers_with_one_name_stay_two(talk):
    for peer in ("sam-1", "sam-2"):
        await peers.save(talk.engine.graph, talk.workspace, peer, {"name": "Sam"})
    await talk.join("ana", "sam-1", "sam-2")
    await talk.say("sam-1", "I keep bees.")
    await talk.say("sam-2", "I keep bees.")
    unclear = await talk.say("ana", "Sam keeps goats.")
    assert [belief.observed for belief in await talk.beliefs("ana")] == ["sam-1", "sam-2"]
    assert "several peers" in (await talk.outcome(unclear)).reason


async def test_a_fact_about_the_world_is_kept_as_the_speakers_claim(talk):
    await talk.say("ana", "The billing service runs on port 7040.")
    [belief] = await talk.beliefs()
    assert belief.content == "According to Ana, the billing service runs on port 7040."
    assert belief.attribution == "world"


async def test_a_short_reply_rests_on_its_question_and_is_lost_on_one_who_missed_that(talk, script):
    script["Five years!"] = "Ana has been married five years."
    await talk.join("ana", "ben")
    await talk.say("ben", "Lovely photo. How long have you been married?")
    await talk.join("cy")
    await talk.say("ana", "Five years!")
    [belief] = await talk.beliefs("ben")
    assert belief.content == "Ana has been married five years."
    assert await quotes(talk, belief) == ["Five years!", "How long have you been married?"]
    assert await talk.known("cy") == []


@pytest.mark.parametrize(
    ("at", "day"),
    [
        (MONDAY, date(2023, 5, 7)),
        (datetime(2023, 5, 8, 23, tzinfo=timezone(timedelta(hours=-8))), date(2023, 5, 7)),
        (datetime(2020, 3, 1, tzinfo=UTC), date(2020, 2, 29)),
    ],
)
async def test_yesterday_is_the_day_before_the_message_where_it_was_sent(talk, at, day):
    await talk.say("ana", "I ran a marathon yesterday.", at=at)
    assert await talk.known() == [f"Ana ran a marathon on {day.day} {day:%B %Y}."]


async def test_a_fact_heard_twice_is_one_node_and_each_sees_only_its_own_source(talk):
    await talk.join("ana", "ben")
    await talk.join("ana", "cy", session="other")
    await talk.say("ana", "I live in Oslo.")
    await talk.say("ana", "Well, I live in Oslo!", session="other")
    [own], [bens], [cys] = [await talk.beliefs(peer) for peer in ("ana", "ben", "cy")]
    assert await observation_count(talk) == 1
    assert (own.times_derived, bens.times_derived) == (2, 1)
    assert len(await quotes(talk, own)) == 2
    assert await quotes(talk, cys) == ["Well, I live in Oslo!"]


async def test_other_words_for_one_fact_merge_but_a_greater_or_different_fact_does_not(talk):
    for text in ("I keep bees.", "I also keep some bees.", "I keep angry bees."):
        await talk.say("ana", text.replace("I also keep", "I keep"))
    for text in ("I write C++ code.", "I write C# code."):
        await talk.say("ana", text)
    assert await observation_count(talk) == 4
    assert [belief.times_derived for belief in await talk.beliefs(content="Ana keeps bees.")] == [2]


async def test_importing_older_history_dates_a_belief_back(talk):
    await talk.say("ana", "I keep bees.")
    await talk.say("ana", "I keep bees.", session="archive", at=MONDAY - timedelta(days=400))
    await talk.say("ana", "I keep bees.", session="later", at=MONDAY + timedelta(days=1))
    [belief] = await talk.beliefs()
    assert (belief.since, belief.session) == (MONDAY - timedelta(days=400), "archive")


@pytest.mark.parametrize(
    "wording", ["Ana lives in Bergen.", "Ana lives in Oslo with a parrot.", "I live in Oslo."]
)
async def test_a_wording_that_fails_its_check_gives_way_to_the_speakers_words(
    talk, script, wording
):
    script["Oslo"] = wording
    await talk.say("ana", "I moved to Oslo yesterday.")
    assert await talk.known() == ["Ana said: “I moved to Oslo yesterday [on 7 May 2023].”"]


async def test_another_language_is_kept_intact_as_a_quotation(talk):
    await talk.say("ana", "我住在北京，养了两只猫。你呢？")
    assert await talk.known() == ["Ana said on 8 May 2023: “我住在北京，养了两只猫。”"]


async def test_memory_that_comes_back_from_an_agent_is_not_new_evidence(talk):
    await talk.join("ana", "helper")
    await talk.say("ana", "I live in Oslo.")
    answer = await talk.ask("helper", "Where does Ana live?")
    echo = await talk.say("helper", f"I remember that {answer.content} Ana owns a kayak.")
    injected = await talk.say("ana", answer.content)
    assert await talk.known("helper") == [
        "Ana lives in Oslo.",
        "According to Helper, Ana owns a kayak.",
    ]
    assert len((await talk.outcome(echo)).conclusion_ids) == 2
    assert "handed out" in (await talk.outcome(injected)).reason
    assert {belief.times_derived for belief in await talk.beliefs()} == {1}


async def test_saying_it_again_first_hand_counts_even_after_it_was_handed_out(talk):
    await talk.say("ana", "I live in Oslo.")
    await recall(talk.engine, Lens(talk.workspace.uid, "ana"), "Oslo", 5)
    await talk.say("ana", "I live in Oslo.")
    assert (await talk.beliefs())[0].times_derived == 2


async def test_hearsay_that_was_never_handed_out_is_evidence(talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I live in Oslo.")
    await talk.say("ben", "Ana lives in Oslo.")
    assert len(await talk.known("ben")) == 2


async def test_the_outcome_says_why_nothing_was_learned(talk):
    outcome = await talk.outcome(await talk.say("ana", "Thanks so much! Do I live in Oslo?"))
    assert outcome.state == "nothing_to_learn"
    assert outcome.reason == "It holds only small talk; a question."


async def test_the_outcome_says_when_a_long_message_was_not_read_to_the_end(engine, workspace):
    settings = engine.settings.model_copy(update={"sentences_per_message": 2})
    talk = Talk(Engine(engine.graph, settings, engine.models), workspace)
    message = await talk.say("ana", " ".join(f"I own {n} goats." for n in range(5)))
    assert len(await talk.known()) == 2
    assert "3 sentences were not read" in (await talk.outcome(message)).reason


async def test_an_aside_to_the_listener_does_not_cost_the_fact(talk, script):
    script["vegan"] = "Ana owns a zoo."
    await talk.say("ana", "I'm vegan, just so you know.")
    assert await talk.known() == ["Ana said: “I'm vegan, just so you know.”"]


async def test_a_file_keeps_its_spelling_at_the_start_of_a_fact(talk, script):
    script["holds"] = "Setup_db.py holds the schema of App.tsx."
    await talk.say("ana", "setup_db.py holds the schema of App.tsx.")
    assert await talk.known() == ["According to Ana, setup_db.py holds the schema of App.tsx."]
