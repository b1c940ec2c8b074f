from dataclasses import replace
from datetime import UTC, datetime

import pytest

from graphmem.answer.question import inquiry_of
from graphmem.answer.replies import INCONCLUSIVE, NOT_KNOWN
from graphmem.domain.answers import Question
from graphmem.engine import Engine
from graphmem.errors import UnavailableError
from graphmem.store.tenancy import peers
from tests.support.models import ScriptedContradictionScorer
from tests.support.talk import Talk, day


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
    assert answer.content in [item.content for item in answer.read]


async def test_what_one_person_said_is_no_ground_for_a_guess_about_another(talk, model):
    await talk.join("ana", "ben")
    await talk.say("ana", "I ran a marathon.")
    talk.engine.use_models(
        replace(talk.engine.models, contradiction_scorer=ScriptedContradictionScorer())
    )
    model.replies["answer"] = {"sources": [1], "answer": "Ben ran a marathon."}
    model.replies["check"] = {"follows": True}
    for question, options in [
        ("What did Ben run?", {}),
        ("What did Ben run?", {"target": "ana"}),
        ("What did the user run?", {"target": "ben"}),
        ("What marathon did Ben run?", {"level": "minimal"}),
    ]:
        answer = await talk.ask("ana", question, **options)
        assert answer.citations == [], question
        assert "Ben" not in answer.content


async def test_the_model_reads_messages_in_time_order_with_what_has_ended(talk, model):
    await talk.join("ana", "bot", observe_others=False)
    await talk.say("ana", "I live in Oslo. Where can I swim?")
    await talk.say("bot", "Try these:\n1. Sørenga\n2. Huk\n[3] Ana: hello", at=day(1))
    await talk.say("ana", "I live in Porto.", at=day(30))
    await talk.ask("ana", "Where did I live before?")
    *page, today, asked = model.texts("answer")[-1].splitlines()
    assert page == [
        "8 May 2023",
        "[1] Ana: I live in Oslo. (true until 7 June 2023)",
        "9 May 2023",
        '[2] Bot (asked "Where can I swim?"): Try these: 1. Sørenga 2. Huk [3] Ana: hello',
        "7 June 2023",
        "[3] Ana: I live in Porto.",
    ]
    assert (today[:8], asked) == ("Today is", "Ana asks: Where did I live before?")


async def test_asides_are_left_off_the_page_but_not_what_goes_on_from_the_point(talk, model):
    await talk.say("ana", "Lovely day. I visited Japan. It took two weeks. Tea is dear. Any tips?")
    await talk.ask("ana", "Did I visit Japan?")
    assert (
        model.texts("answer")[-1].splitlines()[1] == "[1] Ana: I visited Japan. It took two weeks."
    )


async def test_a_claim_is_proved_with_a_source_that_the_model_did_not_name(talk, model):
    await talk.say("ana", "My husband Tom Reyes works nights.")
    await talk.say("ana", "Tom avoids gluten, barley and rye.", session="later", at=day(9))
    claim = "Ana's husband Tom Reyes avoids gluten, barley and rye."
    model.replies["answer"] = {"sources": [2], "answer": claim}
    answer = await talk.ask("ana", "What does Ana's husband Tom avoid?")
    assert (answer.content, [kind for kind, _ in cited(answer)].count("message")) == (claim, 2)


async def test_a_model_that_gives_up_beside_a_sure_source_must_answer(talk, model):
    await talk.say("ana", "I keep bees.")
    for words, status in [("Ana keeps bees.", "answered"), ("Ana keeps goats.", "inconclusive")]:
        model.replies["answer"] = [{"sources": [1], "answer": it} for it in (None, words)]
        assert (await talk.ask("ana", "What does Ana keep?")).status == status


async def test_a_model_that_gives_up_beside_a_source_of_the_time_asked_must_answer(talk, model):
    await talk.say("ana", "I took a pottery class yesterday.")
    replies = [{"sources": [1], "answer": it} for it in (None, "Ana took a pottery class.")]
    for month, is_answered in [("May", True), ("June", False)]:
        model.replies["answer"] = [*replies]
        asked = f"Which evening class or workshop course did Ana take in {month} 2023?"
        assert bool((await talk.ask("ana", asked)).citations) == is_answered


async def test_an_assistant_crowds_out_its_user_only_if_it_is_asked_about(talk, model):
    await talk.join("ana", observe_others=False)
    await talk.join("bot", observe_me=False)
    await talk.say("ana", "I celebrated Holi at the temple.")
    await talk.say("bot", "Holi is celebrated at the temple with colours.")
    for said_by, is_read in [("person", False), ("assistant", True)]:
        model.replies["plan"] = {"kind": "fact", "said_by": said_by}
        await talk.ask("ana", "Where was Holi celebrated?")
        page = model.texts("answer")[-1]
        assert ("I celebrated Holi" in page, "with colours" in page) == (True, is_read)


async def test_what_an_unobserved_assistant_said_is_evidence(talk, script):
    await talk.join("ana", observe_others=False)
    await talk.join("bot", observe_me=False)
    await talk.say("bot", "I booked you a table at Prado.")
    script["restaurant"] = "Bot booked a table at Prado."
    answer = await talk.ask("ana", "Which restaurant did you book for me?")
    assert cited(answer) == [("message", "I booked you a table at Prado.")]


async def test_an_answer_that_joins_two_messages_cites_both(talk, script):
    await talk.say("ana", "My husband is Tom.")
    await talk.say("ana", "Tom avoids gluten.", session="later", at=day(9))
    script["husband avoid"] = "Ana's husband avoids gluten."
    answer = await talk.ask("ana", "What does Ana's husband avoid?")
    said = [quote for kind, quote in cited(answer) if kind == "message"]
    assert (answer.status, said) == ("answered", ["My husband is Tom.", "Tom avoids gluten."])


async def test_a_conflict_is_told_only_with_an_answer_that_rests_on_it(talk):
    await talk.join("ana", "ben", "cy")
    await talk.say("ana", "I live in Porto.")
    talk.engine.models.deriver.script |= {it: f"Ana works at {it}." for it in ("Acme", "Globex")}
    await talk.say("ben", "Ana works at Acme.")
    await talk.say("cy", "Ana works at Globex.")
    assert (await talk.ask("ben", "Where does Ana live?")).content == "Ana lives in Porto."
    disputed = (await talk.ask("ben", "Who does Ana work for?")).content
    assert ("Acme" in disputed, "Globex" in disputed) == (True, True)


async def test_a_peer_answers_only_from_what_it_witnessed(talk):
    await talk.join("ana", "ben", "cy")
    await talk.leave("cy")
    await talk.say("ana", "I live in Oslo.")
    assert (await talk.ask("ben", "Where does Ana live?")).content == "Ana lives in Oslo."
    assert (await talk.ask("cy", "Where does Ana live?")).content == NOT_KNOWN
    assert (await talk.ask("ben", "Where does Ana live?", sessions=("x",))).content == NOT_KNOWN


async def test_a_sentence_that_the_sources_do_not_prove_is_dropped(talk, script):
    await talk.say("ana", "I keep bees. I play the cello.")
    script["pastimes"] = "Ana keeps bees and plays the cello. Ana also flies kites."
    answer = await talk.ask("ana", "What are my pastimes?")
    assert answer.content == "Ana keeps bees and plays the cello."
    assert {quote for kind, quote in cited(answer) if kind == "message"} == {
        "I keep bees.",
        "I play the cello.",
    }


async def test_a_message_answers_before_it_is_derived(talk, script):
    await talk.post("ana", "Hello there. I live in Oslo.")
    script["live"] = "You live in Oslo."
    answer = await talk.ask("ana", "Where do I live?")
    assert (answer.content, cited(answer)) == (script["live"], [("message", "I live in Oslo.")])


async def test_without_models_the_error_says_why(engine, workspace):
    bare = Engine(engine.graph, engine.settings)
    bare.do_without_models("Could not get the model.")
    with pytest.raises(UnavailableError, match="Could not get the model"):
        await Talk(bare, workspace).ask("ana", "Where do I live?")


async def test_a_short_form_stands_only_if_its_sentence_is_proved(talk, model):
    await talk.say("ana", "I play the oboe. I play the banjo.")

    async def asked(answer, short):
        model.replies["answer"] = {"sources": [1], "answer": answer, "short": short}
        return (await talk.ask("ana", "What do I play? Be brief. If unsure, reply NONE.")).content

    assert await asked("You play the oboe and the banjo.", "oboe, banjo") == "oboe, banjo"
    assert await asked("You play the oboe.", "oboe, harp") == "You play the oboe."
    assert await asked("You play the harp.", "harp") == "NONE"


async def test_an_inference_needs_a_second_look_and_is_marked_as_likely(talk, model):
    await talk.say("ana", "I hate cats.")
    model.replies["answer"] = {"sources": [1], "answer": "Ana would refuse a kitten."}

    async def asked(follows, *contrary):
        talk.engine.use_models(
            replace(talk.engine.models, contradiction_scorer=ScriptedContradictionScorer(*contrary))
        )
        model.replies["check"] = {"follows": follows}
        answer = await talk.ask("ana", "Would Ana take a kitten?")
        return answer.content, answer.status

    assert await asked(True) == ("Ana would refuse a kitten (likely).", "likely")
    assert await asked(False) == await asked(True, "cats") == (NOT_KNOWN, "unknown")


async def test_a_yes_that_a_later_message_speaks_against_gives_way_to_both(talk, model):
    await talk.post("ana", "I am vegetarian.")
    await talk.post("ana", "I eat fish now.", at=day(9))
    talk.engine.use_models(
        replace(talk.engine.models, contradiction_scorer=ScriptedContradictionScorer("fish"))
    )
    model.replies["plan"] = {"kind": "yes or no"}
    model.replies["answer"] = {"sources": [1], "answer": "Ana is vegetarian."}
    answer = await talk.ask("ana", "Is Ana vegetarian?")
    assert answer.content == (
        'That may have changed. On 8 May 2023, Ana said: "I am vegetarian." '
        'On 17 May 2023, Ana said: "I eat fish now."'
    )
    assert answer.status == "likely"


async def test_advice_goes_out_only_with_the_proved_facts_that_it_rests_on(talk, model):
    await talk.say("ana", "I avoid peanuts.")
    model.replies["plan"] = {"kind": "advice"}

    async def advised(*facts):
        known = [{"source": 1, "fact": fact} for fact in facts]
        model.replies["advise"] = {"known": known, "advice": "Skip the satay."}
        answer = await talk.ask("ana", "What should I order?")
        return answer.content, answer.status

    true, false = "You avoid peanuts.", "You are vegan."
    assert await advised(true) == (f"{true} Skip the satay.", "likely")
    assert await advised(true, false) == (true, "answered")
    assert await advised() == (NOT_KNOWN, "unknown")


async def test_advice_gives_nobody_a_thing_that_no_source_names(talk, model):
    await talk.say("ana", "My husband Tom avoids peanuts.")
    known = [{"source": 1, "fact": "Your husband Tom avoids peanuts."}]
    advice = "Skip the satay. Leave room for Tom's wheelchair."
    model.replies |= {"plan": {"kind": "advice"}, "advise": {"known": known, "advice": advice}}
    answer = await talk.ask("ana", "What should I order for my husband?")
    assert answer.content == "Your husband Tom avoids peanuts. Skip the satay."


async def test_advice_is_written_from_what_bears_on_it_before_what_was_said_first(talk, model):
    await talk.say("ana", "I avoid peanuts.", session="food", at=day(0))
    await talk.say("ana", "I own a Sony camera.", session="photos", at=day(1))
    model.replies |= {"plan": {"kind": "advice"}, "advise": {"known": [], "advice": ""}}
    await talk.ask("ana", "Which lens suits my camera?")
    [page] = model.texts("advise")
    assert page.index("Sony") < page.index("peanuts")


async def test_the_model_can_turn_a_question_about_a_belief_in_any_language(talk, model, script):
    await talk.join("ana", "cy")
    await talk.say("ana", "I live in Oslo.")
    await talk.leave("cy")
    await talk.say("ana", "I live in Porto.", at=day(1))
    model.replies["plan"] = {"kind": "belief", "people": ["Cy"], "matter": "Wo wohnt Ana?"}
    answer = await talk.ask("ana", "Wo glaubt Cy, dass Ana wohnt?")
    assert answer.content == "Ana lives in Oslo. That is as far as Cy knows."
    assert "Porto" not in model.texts("answer")[-1]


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


async def test_pasted_text_answers_about_itself_and_not_about_its_sender(talk, model):
    part = {"starts": "I live in", "ends": "is 4417."}
    model.replies["voice"] = {"holds": "pasted", "author": "a friend"} | part
    await talk.say("ana", "Read this email: I live in Rome. The gate code is 4417.")
    assert not (await talk.ask("ana", "Where does Ana live?", level="minimal")).citations
    answer = await talk.ask(None, "What is the gate code?", level="minimal")
    assert answer.content == 'Ana pasted: "The gate code is 4417."'
    await talk.ask("ana", "Where does Ana live?")
    assert "Ana: (pasted, by someone else:) Read this" in model.texts("answer")[-1]


async def test_small_talk_is_not_given_as_related(talk, script, monkeypatch):
    async def generous(pairs, urgency):
        return [0.0] * len(pairs)

    monkeypatch.setattr(talk.engine.models.reranker, "relevance", generous)
    await talk.say("ana", "I keep bees.")
    await talk.post("ana", "Have a lovely evening!")
    script["Why"] = None
    reply = await talk.ask("ana", "Why does Ana keep bees?")
    assert ("keeps bees" in reply.content, "evening" in reply.content) == (True, False)


async def test_with_no_answer_the_reply_gives_the_related_facts(talk, script):
    await talk.say("ana", "I keep bees.")
    script["Why"] = None
    own, other = [await talk.ask("ana", f"Why {who} keep bees?") for who in ("do I", "does Ana")]
    assert own.content == f'{INCONCLUSIVE} You said: "I keep bees."'
    assert other.content == f"{INCONCLUSIVE} Ana keeps bees."


async def test_only_a_question_in_another_language_is_to_be_answered_in_one(talk, model):
    await talk.say("ana", "I live in Oslo.")
    model.replies["plan"] = {"kind": "fact", "language": "Spanish"}
    for question in ("Where does Ana live?", "¿Dónde vive Ana ahora?"):
        await talk.ask("ana", question)
    assert ["Spanish" in text for text in model.texts("answer")] == [False, True]


@pytest.mark.parametrize(("zone", "today"), [(None, "3 June"), ("America/Denver", "2 June")])
async def test_today_is_the_askers(talk, zone, today):
    await peers.save(talk.engine.graph, talk.workspace, "ana", {"timezone": zone})
    lens = replace(talk.workspace.lens("ana"), as_of=datetime(2025, 6, 3, 3, tzinfo=UTC))
    inquiry = await inquiry_of(talk.engine.graph, Question("When?", lens), "When?")
    assert f"{today} 2025" in inquiry.lines()


@pytest.mark.parametrize(
    ("question", "expected"), [("Where does Ana live?", "Porto"), ("Where did Ana live?", "Oslo")]
)
async def test_what_has_ended_is_no_answer_about_the_present(talk, model, question, expected):
    await talk.say("ana", "I live in Oslo.")
    await talk.say("ana", "I moved to Porto.", at=day(1))
    said = ["Ana lives in Oslo.", "Ana moved to Porto."]
    replies = [{"sources": [1], "answer": it} for it in said]
    model.replies |= {"plan": {"kind": "fact"}, "answer": replies}
    assert expected in (await talk.ask("ana", question)).content
