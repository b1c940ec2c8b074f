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
    assert "Ana keeps bees." in [item.content for item in answer.read]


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
