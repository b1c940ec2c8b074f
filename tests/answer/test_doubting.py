"""A question that assumes what memory does not bear out is declined."""

from dataclasses import replace

import pytest

from graphmem.answer.chat import NOT_KNOWN
from graphmem.answer.doubting import assumption_of
from graphmem.answer.subjects import Inquiry
from graphmem.language.names import Person
from tests.support.models import ScriptedJudge


@pytest.mark.parametrize(
    ("question", "assumed"),
    [
        ("Which car has Ana bought?", "Ana has bought some car."),
        ("What kind of tea did Ana brew on 3 May 2021?", "Ana brew some tea."),
        ("Why did Ana leave the choir?", "Ana leave the choir."),
        ("What's the name of my kitten?", "There is the name of Ana's kitten."),
        ("Thanks. Where do I work?", "Ana work."),
        ("Who taught Ana to sail?", "Someone taught Ana to sail."),
        ("Who is Mira?", None),
        ("Does Ana eat fish?", None),
        ("Which hat would Ana like?", None),
        ("List the bands that Ana saw.", None),
        ("Wo wohnt Ana und was ist ihr Beruf?", None),
    ],
)
def test_a_question_becomes_what_it_assumes(question, assumed):
    assert assumption_of(Inquiry(question, [Person("ana", "Ana")])) == assumed


@pytest.fixture
def judging(engine):
    return lambda **odds: engine.use_models(replace(engine.models, judge=ScriptedJudge(**odds)))


@pytest.mark.parametrize("level", ["minimal", "low", "max"])
async def test_a_contradicted_assumption_is_declined_at_any_level(talk, judging, level):
    await talk.say("ana", "I named a puppy Rex.")
    question = "Why did Ana name a kitten Rex?"
    judging()
    assert (await talk.ask("ana", question, level=level)).citations
    judging(puppy=6)
    answer = await talk.ask("ana", question, level=level)
    assert (answer.content, answer.trace.steps[-1].name) == (NOT_KNOWN, "decline")


async def test_a_denial_answers_the_question_that_it_contradicts(talk, judging):
    await talk.say("ana", "I own no pets.")
    judging(pets=9)
    assert "no pets" in (await talk.ask("ana", "Which pets does Ana own?")).content


async def test_a_better_note_about_another_decides_only_a_doubtful_case(talk, judging):
    await talk.join("ana", "ben")
    await talk.post("ana", "I keep a diary.")
    await talk.say("ben", "I keep bees on a roof.")
    question = "Why does Ana keep bees on a roof?"
    judging(diary=-1)
    assert (await talk.ask("ana", question)).content == NOT_KNOWN
    judging(diary=-9)
    assert (await talk.ask("ana", question)).content == "Ana keeps a diary."


async def test_max_drops_an_item_that_its_source_speaks_against(talk, judging, script):
    await talk.post("ana", "I keep bees.")
    await talk.say("ana", "I used to keep all the hens.", session="earlier")
    script["keep"] = "bees, hens"
    judging(hens=5)
    answers = [
        (await talk.ask("ana", "Name what Ana keeps.", level=level, brief=True)).content
        for level in ("high", "max")
    ]
    assert answers == ["bees, hens", "bees"]


@pytest.mark.parametrize(
    ("question", "reworded"),
    [
        ("Where does my brother live?", "Where does Ana's brother live?"),
        ("What am I learning?", "What is Ana learning?"),
        ("How do I word my replies to Ana?", "How do I word my replies to Ana?"),
    ],
)
def test_the_first_person_is_the_subject_unless_it_is_named(question, reworded):
    assert Inquiry(question, [Person("ana", "Ana")]).in_third_person == reworded
