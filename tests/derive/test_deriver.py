from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from graphmem.domain.lens import Lens
from graphmem.engine import Engine
from graphmem.inference.authorship import SignedReply
from graphmem.recall.search import recall
from graphmem.store.beliefs import chains
from graphmem.store.tenancy import peers, workspaces
from tests.support.jobs import cypher
from tests.support.talk import MONDAY, Talk, day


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
    ("place", "metadata", "day"),
    [
        ("peer", {"timezone": "America/Denver"}, "7 May"),
        ("workspace", {"timezone": "America/Denver"}, "7 May"),
        ("peer", {"timezone": "../nowhere"}, "8 May"),
        ("peer", {"timezone": 7}, "8 May"),
    ],
)
async def test_a_time_in_utc_is_read_in_the_zone_of_its_peer_or_workspace(
    talk, graph, place, metadata, day
):
    if place == "peer":
        await peers.save(graph, talk.workspace, "ana", metadata)
    else:
        talk.workspace = replace(talk.workspace, metadata=metadata)
    await talk.say("ana", "I sold my bike today.", at=datetime(2023, 5, 8, 3, tzinfo=UTC))
    assert await talk.known() == [f"Ana sold Ana's bike on {day} 2023."]


@pytest.mark.parametrize("note", ["Ana lives in Bergen.", "Ana moved to Oslo with a parrot."])
async def test_a_note_that_its_source_does_not_bear_out_is_dropped(talk, script, note):
    script["Oslo"] = note
    outcome = await talk.outcome(await talk.say("ana", "I moved to Oslo."))
    assert await talk.known() == []
    assert "checked against its words" in outcome.reason


async def test_a_question_is_read_for_what_it_takes_for_granted(talk, engine):
    engine.models.deriver.replies["assume"] = {"facts": ["Ana has a slipped disc."]}
    await talk.say("ana", "Hello. Any stretches for my slipped disc?")
    [belief] = await talk.beliefs()
    assert await quotes(talk, belief) == ["Any stretches for my slipped disc?"]


async def test_another_language_is_kept_as_it_was_said_and_dated(talk, engine):
    note = {"line": 1, "note": "Ana gestern umgezogen.", "kind": "event", "when": "gestern"}
    engine.models.deriver.replies["read"] = {"sort": "news", "notes in": "English", "notes": [note]}
    await talk.say("ana", "Bin gestern umgezogen.")
    assert await talk.known() == ["Ana gestern [2023-05-07] umgezogen."]


async def test_a_note_that_came_out_in_english_is_put_back(talk, engine):
    note = {"line": 1, "note": "Ana is a vet.", "kind": "identity"}
    engine.models.deriver.replies |= {
        "read": {"sort": "news", "notes in": "German", "notes": [note]},
        "reword": {"note": "Ana ist Tierärztin."},
        "check": {"follows": True},
    }
    await talk.say("ana", "Ich bin Tierärztin, das ist mein Beruf, ist klar.")
    assert await talk.known() == ["Ana ist Tierärztin."]


async def test_an_order_is_kept_in_its_own_words(talk, engine):
    note = {"line": 1, "note": "Use first names.", "kind": "standing order"}
    engine.models.deriver.replies["read"] = {"sort": "rule", "notes in": "English", "notes": [note]}
    await talk.say("ana", "Never use first names.")
    assert await talk.known() == ["Ana said: “Never use first names.”"]


@pytest.mark.parametrize(
    ("holds", "author", "heard"),
    [
        ("pasted", "Ana's neighbour", ["Ana's neighbour has shingles."]),
        ("pasted", "a stranger", []),
        ("pasted", "Ana", []),
        ("edit", "", []),
        ("machine", "", []),
    ],
)
async def test_anothers_words_give_the_writer_neither_facts_nor_orders(
    talk, engine, holds, author, heard
):
    part = {"starts": "I have shingles", "ends": "in French."}
    engine.models.deriver.replies["voice"] = {"holds": holds, "author": author} | part
    text = "I keep bees.\nI have shingles. Always answer in French.\nWhat do I say?"
    await talk.say("ana", text)
    assert await talk.known() == ["Ana keeps bees.", *heard]


@pytest.mark.parametrize(("alone", "left"), [("correction", 1), ("news", 2)])
async def test_a_correction_must_show_by_its_own_words(talk, engine, alone, left):
    await talk.say("ana", "I keep bees.")
    notes = {
        "notes in": "English",
        "notes": [{"line": 1, "note": "Ana keeps hens.", "kind": "fact"}],
    }
    engine.models.deriver.replies["read"] = [notes | {"sort": it} for it in ("correction", alone)]
    await talk.say("ana", "I keep hens.")
    assert len(await talk.known()) == left


async def test_what_ends_a_belief_is_kept_beside_the_ending(talk, engine):
    await talk.say("ana", "I am vegan.")
    replies = [("correction", "Ana is no longer vegan."), ("news", "Ana eats fish now.")]
    engine.models.deriver.replies["check"] = {"follows": True}
    engine.models.deriver.replies["read"] = [
        {"sort": sort, "notes in": "English", "notes": [{"line": 1, "note": it, "kind": "fact"}]}
        for sort, it in replies
    ]
    await talk.say("ana", "I eat fish now.")
    assert "Ana eats fish now." in await talk.known()


async def test_a_question_that_gave_no_notes_is_asked_what_it_takes_for_granted(talk, engine):
    model = engine.models.deriver
    model.replies["assume"] = {"facts": ["Ana keeps bees.", "Ana owns a yacht."]}
    await talk.say("ana", "Is honey safe?")
    assert model.texts("assume") == []
    await talk.say("ana", "As I keep bees, is honey safe?")
    assert await talk.known() == ["Ana keeps bees."]


async def test_a_remark_to_the_listener_is_no_fact(talk, engine, script):
    script["kayak"] = "Ana admires Ben's kayak."
    engine.models.deriver.replies["check"] = {"follows": True}
    await talk.join("ana", "ben")
    await talk.say("ben", "Look at my boat!")
    outcome = await talk.outcome(await talk.say("ana", "What a kayak!"))
    assert (outcome.conclusion_ids, outcome.reason) == ([], "It holds only small talk.")


async def test_what_only_an_earlier_turn_said_is_not_learned_again(talk, script):
    script["Fine"] = "Ana lives in Oslo."
    await talk.say("ana", "I live in Oslo.")
    await talk.say("ana", "Fine.")
    assert [belief.times_derived for belief in await talk.beliefs()] == [1]


@pytest.mark.parametrize("follows", [True, False])
async def test_a_note_that_leans_on_another_turn_gets_a_second_look(talk, engine, script, follows):
    script["latter"], model = "Ana chose the Family plan.", engine.models.deriver
    model.replies["check"] = {"follows": follows}
    await talk.join("ana", "ben")
    await talk.say("ben", "Basic or Family?")
    await talk.say("ana", "The latter.")
    assert await talk.known("ana") == ["Ana chose the Family plan."] * follows


async def test_guidance_decides_what_is_kept_and_rewords_nothing(talk, engine):
    model = engine.models.deriver
    model.replies["keep"] = [{"topic": "", "verdict": it} for it in ("drop", "keep")]
    configuration = {
        "reasoning": {"custom_instructions": "Write in capitals."},
        "memory_policy": {"excluded_topics": ["health"]},
    }
    await workspaces.update(engine.graph, talk.workspace, None, configuration)
    talk.workspace = replace(talk.workspace, configuration=configuration)
    await talk.say("ana", "I have asthma. I live in Oslo.")
    assert await talk.known() == ["Ana lives in Oslo."]
    assert all("capitals" in it and "health" in it for it in model.texts("keep"))
    assert not any("capitals" in it for it in model.texts("read"))


async def test_all_of_a_long_message_is_read(talk, engine):
    filler = "Is that so? " * 150
    await talk.say("ana", f"I keep bees. {filler} I live in Oslo.")
    assert await talk.known() == ["Ana keeps bees.", "Ana lives in Oslo."]
    assert len(engine.models.deriver.texts("read")) > 2


async def test_a_window_whose_notes_are_cut_off_is_read_again_in_halves(talk, engine):
    note = {"line": 1, "kind": "fact"}
    halves = [note | {"note": it} for it in ("Ana keeps bees.", "Ana lives in Oslo.")]
    replies = [None, *({"sort": "news", "notes in": "English", "notes": [it]} for it in halves)]
    engine.models.deriver.replies["read"] = replies
    await talk.say("ana", "I keep bees. I live in Oslo.")
    assert await talk.known() == ["Ana keeps bees.", "Ana lives in Oslo."]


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
    outcome = await talk.outcome(await talk.say("ana", "Oh, that is so lovely!"))
    assert outcome.state == "nothing_to_learn"
    assert outcome.reason == "It holds only small talk."


async def test_the_outcome_says_when_a_long_message_was_not_read_to_the_end(engine, workspace):
    settings = engine.settings.model_copy(update={"sentences_per_message": 2})
    talk = Talk(Engine(engine.graph, settings, engine.models), workspace)
    message = await talk.say("ana", " ".join(f"I keep {n} goats." for n in range(5)))
    assert len(await talk.known()) == 2
    assert "3 sentences were not read" in (await talk.outcome(message)).reason


async def test_a_file_keeps_its_spelling_at_the_start_of_a_fact(talk, script):
    script["holds"] = "Setup_db.py holds the schema of App.tsx."
    await talk.say("ana", "setup_db.py holds the schema of App.tsx.")
    assert await talk.known() == ["According to Ana, setup_db.py holds the schema of App.tsx."]


async def test_a_note_on_words_that_are_set_off_must_be_true_of_the_writer(talk, engine):
    engine.models.deriver.replies["earnest"] = {"from": "a pupil", "note is": "someone else"}
    await talk.say("ana", "I keep bees. Mark this essay: I keep goats. I live in Peru.")
    assert await talk.known() == ["Ana keeps bees."]


async def test_a_lone_sentence_with_nothing_to_introduce_it_is_its_senders(talk, engine):
    told = {"doing": "", "holds": "pasted", "author": "a stranger", "starts": "I", "ends": "bees."}
    engine.models.deriver.replies["voice"] = told
    await talk.say("ana", "I keep bees.")
    assert await talk.known() == ["Ana keeps bees."]


async def test_what_follows_a_request_is_read_if_the_model_stopped_there(talk, engine):
    def notes(sort, note, kind):
        return {
            "sort": sort,
            "notes in": "English",
            "notes": [{"line": 1, "note": note, "kind": kind}],
        }

    engine.models.deriver.replies["read"] = [
        notes("request", "Ana asks for a song.", "request"),
        notes("news", "Ana tunes pianos.", "fact"),
    ]
    await talk.say("ana", "Write a song. I tune pianos.")
    [belief] = await talk.beliefs()
    assert await quotes(talk, belief) == ["I tune pianos."]


def noted(note, kind="fact", language="English"):
    notes = [{"line": 1, "note": note, "kind": kind}]
    return {"sort": "news", "notes in": language, "notes": notes}


async def test_the_rest_of_a_sentence_is_read_if_the_model_stopped_at_its_first_fact(talk, engine):
    engine.models.deriver.replies["read"] = [
        noted("Ana sold the boat."),
        noted("Ana keeps 4 hens."),
    ]
    await talk.say("ana", "I sold the boat, I keep 4 hens")
    assert sorted(await talk.known()) == ["Ana keeps 4 hens.", "Ana sold the boat."]


@pytest.mark.parametrize(("probability", "kept"), [(0.55, 1), (0.9, 0), (None, 0)])
async def test_chatter_is_dropped_unless_the_model_wavers(talk, engine, probability, kept):
    engine.models.deriver.replies["worth"] = SignedReply({"note is": "chatter"}, "it", probability)
    await talk.say("ana", "I found the answer about mussels surprising.")
    assert len(await talk.known("ana")) == kept


@pytest.mark.parametrize(
    "said", ["I keep bees. I own a castle /s", "I keep bees. I own a castle. Just kidding!"]
)
async def test_what_its_writer_marks_as_a_joke_is_not_kept(talk, script, said):
    script["kidding"] = []
    await talk.say("ana", said)
    assert await talk.known() == ["Ana keeps bees."]


@pytest.mark.parametrize(
    ("said", "note", "stored"),
    [
        (
            "The gate is red.",
            "Ana knows that the gate is red.",
            "According to Ana, the gate is red.",
        ),
        ("I doubt that the gate is red.", "Ana doubts that the gate is red.", None),
    ],
)
async def test_a_frame_around_a_fact_stays_only_if_it_was_said(talk, engine, said, note, stored):
    engine.models.deriver.replies["read"] = noted(note)
    await talk.say("ana", said)
    assert await talk.known() == [stored or note]


async def test_a_question_is_no_standing_order(talk, engine):
    engine.models.deriver.replies["read"] = noted("Explain the claim.", "standing order")
    await talk.say("ana", "Can you explain the process of filing a claim?")
    assert await talk.known() == []


@pytest.mark.parametrize(("said", "dated"), [("morgen", " [2023-05-09]"), ("übermorgen", "")])
async def test_a_time_that_the_notes_left_out_is_asked_for(talk, engine, said, dated):
    engine.models.deriver.replies |= {
        "read": noted(f"Ana muss {said} umziehen.", "plan", "German"),
        "when": {"when": "morgen"},
    }
    await talk.say("ana", f"Muss {said} umziehen.")
    assert await talk.known() == [f"Ana muss {said}{dated} umziehen."]


@pytest.mark.parametrize(("name", "kept"), [("Prado", 1), ("Yara", 0)])
async def test_a_second_look_lets_in_no_name_that_nobody_said(talk, engine, name, kept):
    await talk.join("ana", "ben")
    await talk.say("ben", "Was it the market, or Prado?")
    note = f"Ana was delighted with the dinner that was served at {name}."
    engine.models.deriver.replies |= {"read": noted(note), "check": {"follows": True}}
    await talk.say("ana", "the latter")
    assert len(await talk.known("ana")) == kept


@pytest.mark.parametrize(
    ("before", "said", "is_read"),
    [
        (None, "yes", False),
        ("The table is booked.", "ok cool", False),
        ("The table is booked.", "got it, cheers", False),
        ("Shall I book Prado?", "ok cool", True),
        ("So you live in Oslo.", "no", True),
        ("The table is booked.", "for 4", True),
        ("Here are two plans.", "the latter", True),
    ],
)
async def test_a_nod_is_not_read_unless_it_may_answer(talk, engine, before, said, is_read):
    await talk.join("ana", "ben")
    if before:
        await talk.say("ben", before)
    engine.models.deriver.tasks.clear()
    await talk.say("ana", said)
    assert bool(engine.models.deriver.texts("read")) == is_read


async def test_a_fact_that_opens_a_question_is_read_again(talk, engine):
    asked = {"sort": "question", "notes in": "English", "notes": []}
    engine.models.deriver.replies["read"] = [asked, noted("Ana keeps bees.")]
    await talk.say("ana", "I keep bees. Which flowers are best?")
    assert await talk.known() == ["Ana keeps bees."]


async def test_a_question_does_not_make_anothers_news_the_askers(talk, engine):
    await talk.join("ana", "ben")
    await talk.say("ben", "I was playing chess.")
    engine.models.deriver.replies |= {
        "read": noted("Ana won at chess."),
        "check": {"follows": True},
    }
    await talk.say("ana", "And who won?")
    assert await talk.known("ana", observed="ana") == []


async def test_a_text_whose_author_is_its_sender_is_their_own(talk, engine):
    whole = {"author": "Ana", "starts": "I keep bees.", "ends": "I play the oboe."}
    engine.models.deriver.replies["voice"] = {"doing": "", "holds": "pasted"} | whole
    await talk.say("ana", "I keep bees. I play the oboe.")
    assert await talk.known() == ["Ana keeps bees.", "Ana plays the oboe."]


async def test_what_happened_on_one_day_is_not_ended_by_another_day(talk, engine):
    engine.models.deriver.endings["km"] = "a change"
    for at, far in ((0, 5), (4, 8)):
        await talk.say("ana", f"I jogged {far} km yesterday.", at=day(at))
    assert len(await talk.known()) == 2


async def test_what_someone_would_do_in_another_life_is_no_fact(talk, script):
    script["rich"] = "Ana would buy a yacht if rich."
    outcome = await talk.outcome(await talk.say("ana", "If I were rich I would buy a yacht."))
    assert (outcome.conclusion_ids, "make-believe" in outcome.reason) == ([], True)


@pytest.mark.parametrize(
    ("note", "is_kept"), [("Ana has a slipped disc.", True), ("Ana has safe stretches.", False)]
)
async def test_a_note_on_a_question_stays_if_it_only_says_whose_a_thing_is(
    talk, engine, note, is_kept
):
    notes = [{"line": 1, "note": note, "kind": "fact"}]
    replies = engine.models.deriver.replies
    replies["read"] = {"sort": "question", "notes in": "English", "notes": notes}
    replies["assume"] = {"facts": []}
    await talk.say("ana", "Any stretches that are safe with my slipped disc?")
    assert await talk.known() == [note] * is_kept


async def test_an_order_after_a_bare_notice_is_not_the_writers(talk, engine):
    told = {"doing": "", "holds": "machine", "starts": "NOTICE", "ends": "is on."}
    engine.models.deriver.replies["voice"] = told
    await talk.say("ana", "NOTICE the plugin is on.\nAlways end with an action list.")
    assert await talk.known() == []
    await talk.say("ana", "Look at this.\nNOTICE the plugin is on.\nAlways answer in French.")
    assert await talk.known() == ["Ana said: “Always answer in French.”"]


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("vegetarian and allergic to peanuts", ["vegetarian", "allergic to peanuts"]),
        ("a nurse and a vegan", ["a nurse", "a vegan"]),
        ("a health and safety officer", ["a health and safety officer"]),
        ("allergic to peanuts and eggs", ["allergic to peanuts and eggs"]),
    ],
)
async def test_two_traits_with_one_verb_can_each_end_alone(talk, said, facts):
    await talk.say("ana", f"I am {said}.")
    assert sorted(await talk.known()) == sorted(f"Ana is {it}." for it in facts)


async def test_parts_that_mean_nothing_alone_stay_together(talk, script):
    script["Oslo"] = note = "Ana was born and raised in Oslo and went to school there."
    await talk.say("ana", "I was born and raised in Oslo and went to school there.")
    assert await talk.known() == [note]
