import pytest

from graphmem.answer.chat import NOT_KNOWN
from graphmem.engine import Engine
from graphmem.errors import UnavailableError
from tests.support.talk import Talk


def cited(answer):
    return [(citation.type, citation.quote) for citation in answer.citations]


async def test_an_answer_cites_what_it_used_down_to_the_message(talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I keep bees.")
    message = await talk.say("ana", "Hello! I ran a marathon yesterday.")
    answer = await talk.ask("ben", "When did Ana run a marathon?")
    assert answer.content == "Ana ran a marathon on 7 May 2023."
    assert cited(answer) == [
        ("conclusion", answer.content),
        ("message", "I ran a marathon yesterday."),
    ]
    assert answer.citations[1].id == message.id
    assert answer.read[0].content == answer.content


async def test_one_persons_facts_never_reach_a_question_about_another(talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I ran a marathon yesterday.")
    for question, options in [
        ("When did Ben run a marathon?", {}),
        ("When did Ben run a marathon?", {"target": "ana"}),
        ("When did the user run a marathon?", {"target": "ben"}),
        ("When did Zoltan run a marathon?", {}),
        ("When did Ana's brother run a marathon?", {}),
    ]:
        answer = await talk.ask("ana", question, **options)
        assert (answer.content, answer.citations) == (NOT_KNOWN, []), question


async def test_a_peer_answers_only_from_what_it_witnessed(talk):
    await talk.join("ana", "ben", "cy")
    await talk.leave("cy")
    await talk.say("ana", "I live in Oslo.")
    assert (await talk.ask("ben", "Where does Ana live?")).content == "Ana lives in Oslo."
    assert (await talk.ask("cy", "Where does Ana live?")).content == NOT_KNOWN
    assert (await talk.ask("ben", "Where does Ana live?", sessions=("x",))).content == NOT_KNOWN


async def test_a_sentence_that_the_notes_do_not_prove_is_dropped(talk, script):
    await talk.say("ana", "I keep bees. I play the cello.")
    script["hobbies"] = "Ana keeps bees and plays the cello. Ana also flies kites."
    answer = await talk.ask("ana", "What are my hobbies?")
    assert answer.content == "Ana keeps bees and plays the cello."
    assert {quote for kind, quote in cited(answer) if kind == "message"} == {
        "I keep bees.",
        "I play the cello.",
    }


async def test_a_message_answers_before_it_is_derived(talk, script):
    await talk.post("ana", "Do I live in Rome? If I lived in Paris I'd walk. I live in Oslo.")
    script["live"] = "Ana lives in Oslo."
    answer = await talk.ask("ana", "Where do I live?")
    assert cited(answer) == [("message", "I live in Oslo.")]
    assert "Rome" not in talk.engine.models.answerer.tasks[-1].text
    assert "Paris" not in talk.engine.models.answerer.tasks[-1].text


async def test_without_models_the_error_says_why(engine, workspace):
    bare = Engine(engine.graph, engine.settings)
    bare.do_without_models("Could not get the model.")
    with pytest.raises(UnavailableError, match="Could not get the model"):
        await Talk(bare, workspace).ask("ana", "Where do I live?")


async def test_what_is_true_of_another_is_declined_without_asking_the_model(talk):
    await talk.join("ana", "ben")
    await talk.say("ben", "I ran a bath.", session="other")
    await talk.say("ana", "I ran the Berlin marathon barefoot.")
    talk.engine.models.answerer.tasks.clear()
    answer = await talk.ask(None, "Why has Ben run the Berlin marathon barefoot?")
    assert (answer.content, talk.engine.models.answerer.tasks) == (NOT_KNOWN, [])


async def test_a_brief_answer_keeps_only_the_items_that_the_notes_have(talk, script):
    await talk.say("ana", "I play the oboe. I play the banjo.")
    script["play"] = "oboe, harp, banjo"
    answer = await talk.ask("ana", "Which instruments do I play? Answer briefly.")
    assert answer.content == "oboe, banjo"
    script["play"] = "harp"
    unknown = await talk.ask("ana", "What do I play? Be brief. If you don't know, reply NONE.")
    assert (unknown.content, unknown.citations) == ("NONE", [])


async def test_an_inference_is_worded_as_one_and_needs_a_proved_reason(talk, script):
    await talk.say("ana", "I hate cats.")
    script["kitten"] = "No, Ana hates cats."
    assert (
        await talk.ask("ana", "Would Ana like a kitten?")
    ).content == "Likely no. Ana hates cats."
    script["kitten"] = "Yes. Ana breeds kittens."
    assert (await talk.ask("ana", "Would Ana like a kitten?")).content == NOT_KNOWN


async def test_a_broad_question_gets_who_they_are_first_and_only_what_was_witnessed(talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I visited Graz. I live in Oslo.")
    await talk.post("ana", "I keep bees.")
    await talk.leave("ben")
    await talk.post("ana", "I keep wasps.")
    answer = await talk.ask("ben", "What should I know about this user?", target="ana")
    assert answer.content == 'Ana lives in Oslo. Ana visited Graz. Ana said: "I keep bees."'
    assert len(answer.citations) == 5


async def test_what_was_just_said_is_quoted(talk):
    for peer, text in [("ana", "I keep bees."), ("ana", "Is it late?"), ("ben", "Yes.")]:
        await talk.post(peer, text)
    answer = await talk.ask("ana", "What did I just say?", session="room")
    assert answer.content == 'Ana said: "Is it late?"'


async def test_who_knows_goes_by_who_was_there(talk):
    await talk.join("ana", "ben", "cy")
    await talk.leave("cy")
    await talk.say("ana", "I signed the merger.")
    answer = await talk.ask("ana", "Does Cy know about the merger?")
    assert answer.content == "No. Cy was not there when this was said: Ana signed the merger."


async def test_pasted_text_answers_about_itself_and_not_about_its_sender(talk):
    await talk.say("ana", "Read this email: I live in Rome. The gate code is 4417.")
    assert (await talk.ask("ana", "Where does Ana live?")).content == NOT_KNOWN
    answer = await talk.ask(None, "What is the gate code?", level="minimal")
    assert answer.content == 'Ana pasted: "The gate code is 4417."'


async def test_what_was_said_of_the_listener_answers_only_a_question_about_remarks(talk):
    await talk.join("ana", "ben")
    await talk.say("ben", "You should oil your chain.")
    advice = await talk.ask("ana", "What did Ben suggest for the chain?", level="minimal")
    assert advice.content == 'Ben said: "You should oil your chain."'
    assert not (await talk.ask("ana", "How does Ben oil his chain?", level="minimal")).citations
