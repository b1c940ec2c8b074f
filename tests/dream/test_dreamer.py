from datetime import UTC, datetime

import pytest

from graphmem.answer import chat
from graphmem.domain.answers import Question
from graphmem.domain.pages import Paging
from graphmem.domain.premises import Rejected
from graphmem.dream import requests, schedule
from graphmem.inference.authorship import SignedReply
from graphmem.queue import status
from graphmem.settings import Settings
from graphmem.store.beliefs import chains, corrections, dreams
from graphmem.store.tenancy import workspaces
from tests.support.jobs import cypher, run_jobs, run_one_job
from tests.support.models import prompt_of
from tests.support.talk import day

BAKES, HIKES = "Ana's sister owns a small bakery in Leeds.", "Ana often hikes."


@pytest.fixture
def model(engine):
    generator = engine.models.deriver
    generator.dreams["description"]["Leila Haddad"] = "Ana's sister"
    generator.dreams["pattern"]["hikes"] = HIKES
    return generator


@pytest.fixture
async def family(talk, model):
    await talk.join("ana", "ben")
    return [
        await talk.say("ana", "My sister is Leila Haddad.", at=day(0)),
        await talk.say("ana", "Leila Haddad owns a small bakery in Leeds.", at=day(1)),
    ]


async def hike(talk, *sessions):
    count = len(await talk.known("ana"))
    places = ["alone", "uphill", "barefoot", "slowly", "abroad"][count:]
    return [
        await talk.say("ana", f"I hike {place}.", session=session)
        for session, place in zip(sessions, places, strict=False)
    ]


async def runs(talk):
    return (await dreams.page(talk.engine.graph, talk.workspace, None, Paging(reverse=True))).items


@pytest.mark.parametrize(("when", "is_joined"), [("next month", True), ("last month", False)])
async def test_an_event_that_lies_ahead_is_read_with_what_lasts(talk, model, when, is_joined):
    await talk.say("ana", "I keep a greyhound.")
    note = {"line": 1, "note": f"Ana has a long trip {when}.", "kind": "event", "when": when}
    model.replies["read"] = {"sort": "news", "notes in": "English", "notes": [note]}
    await talk.say("ana", f"I have a long trip {when}.")
    assert [it.kind for it in await talk.beliefs("ana")][1:] == ["event"]
    await talk.dream("ana")
    assert any("trip" in it and "greyhound" in it for it in model.texts("infer")) == is_joined


async def test_a_deduction_rests_on_its_premises_down_to_their_messages(talk, family, graph):
    before = datetime.now(UTC)
    await talk.dream("ana")
    [found] = await talk.beliefs("ana", level="deductive")
    assert found.content == f"According to Ana, {BAKES}"
    chain = await chains.chain(graph, talk.workspace, found.id, "sources", 5)
    assert [source.message.id for source in chain.sources] == [it.id for it in family]
    assert await talk.known("ben", level="deductive") == []
    assert await talk.known("ana", level="deductive", lens={"as_of": before}) == []
    [run] = await runs(talk)
    assert (run.read, run.new, [it.conclusion for it in run.attempts if it.conclusion]) == (
        2,
        2,
        [found.id],
    )


async def test_a_name_links_two_facts_though_it_opens_one(talk, model):
    model.dreams["description"] = {"Leila": "Ana's sister"}
    await talk.say("ana", "My sister is Leila.")
    await talk.say("ana", "Leila owns a small bakery in Leeds.")
    await talk.dream("ana")
    assert await talk.known("ana", level="deductive") == [f"According to Ana, {BAKES}"]


async def test_a_second_dream_makes_nothing_and_another_observer_draws_its_own(talk, family, model):
    await talk.dream("ana")
    asked = len(model.tasks)
    await talk.dream("ana")
    assert len(model.tasks) == asked
    await talk.dream("ben", "ana")
    assert len(await talk.known(level="deductive")) == 2


async def test_what_is_not_entailed_is_marked_as_likely_and_is_no_premise(talk, model):
    model.replies["infer"] = {"ask": "", "follows": "Ana sleeps by day."}
    said = await talk.say("ana", "I work night shifts.")
    await talk.dream("ana")
    [found] = await talk.beliefs("ana", level="deductive")
    assert found.content == "Ana sleeps by day. (probably)"
    assert found.confidence < 0.9
    await talk.say("ana", "I like long sleeps.")
    await talk.dream("ana")
    assert not any("by day" in it for it in model.texts("infer"))
    await talk.forget(said)
    assert found.id not in [it.id for it in await talk.beliefs("ana")]


@pytest.mark.parametrize(
    ("follows", "verdict", "reason"),
    [
        (None, "sound", Rejected.NOTHING),
        ("Ana sleeps by day.", "a guess", Rejected.UNSUPPORTED),
        ("Ana works shifts.", "sound", Rejected.RESTATEMENT),
        ("Ana works night shifts and is tired.", "sound", Rejected.RESTATEMENT),
        ("Ana rests in May.", "sound", Rejected.INVENTED),
        ("Ana goes to bed at 7.", "sound", Rejected.INVENTED),
    ],
)
async def test_what_fails_a_check_is_recorded_and_not_believed(
    talk, model, follows, verdict, reason
):
    model.replies |= {"infer": {"ask": "", "follows": follows}, "sound": {"it is": verdict}}
    await talk.say("ana", "I work night shifts.")
    await talk.dream("ana")
    assert [it.reason for run in await runs(talk) for it in run.attempts] == [reason]
    assert await talk.known(level="deductive") == []


async def test_a_conclusion_is_a_premise_and_all_above_a_premise_ends_with_it(
    talk, family, model, graph
):
    await talk.dream("ana")
    model.dreams["description"] = {"Leeds": "Ana's birthplace"}
    await talk.say("ana", "My birthplace is Leeds.", at=day(2))
    # Or the explicit fact about the bakery would be joined with it too.
    unmention = (
        "MATCH (o:Explicit {workspace: $w})-[m:MENTIONS]->({id: 'leeds'}) WHERE "
        "o.content CONTAINS 'bakery' DELETE m"
    )
    await cypher(graph, unmention, w=talk.workspace.uid)
    await talk.dream("ana")
    first, second = await talk.beliefs("ana", level="deductive")
    assert first.id in second.source_ids

    await corrections.reject(graph, talk.workspace, first.source_ids[0])
    assert [end for _, end in await talk.history("ana", level="deductive")] == ["premise_ended"] * 2
    assert len(await talk.known("ana", level="deductive", lens={"as_of": second.since})) == 2


async def test_a_rejected_conclusion_is_not_drawn_again(talk, family, graph):
    await talk.dream("ana")
    [found] = await talk.beliefs("ana", level="deductive")
    await corrections.reject(graph, talk.workspace, found.id)
    await cypher(
        graph,
        "MATCH (:Peer {workspace: $w})-[b:OBSERVES]->() REMOVE b.dreamed",
        w=talk.workspace.uid,
    )
    await talk.dream("ana")
    assert await talk.known("ana", level="deductive") == []


@pytest.mark.parametrize("has_plugin", [True, False])
async def test_a_pattern_needs_three_supports_from_two_sessions(
    talk, model, graph, monkeypatch, has_plugin
):
    if not has_plugin:
        monkeypatch.setattr(graph.science, "_connected", lambda: None)
    await hike(talk, "a", "a", "a")
    await talk.dream("ana")
    assert await talk.known("ana", level="inductive") == []
    await hike(talk, "b")
    await talk.dream("ana")
    [found] = await talk.beliefs("ana", level="inductive")
    assert (found.content, len(found.source_ids), found.confidence) == (HIKES, 4, 0.67)
    assert (await runs(talk))[-1].method == ("louvain" if has_plugin else "components")


async def test_a_pattern_is_found_across_communities(talk, model, graph, monkeypatch):
    async def split(vectors, *_):
        return [0, 0, 0, 1][: len(vectors)]

    monkeypatch.setattr(graph.science, "communities", split)
    await hike(talk, "a", "a", "b", "c")
    await talk.dream("ana")
    [found] = await talk.beliefs("ana", level="inductive")
    assert len(found.source_ids) == 4


async def test_a_pattern_grows_and_outlives_the_supports_it_can_spare(talk, model):
    said = await hike(talk, "a", "a", "b")
    await talk.dream("ana")
    said += [await talk.say("ana", "I hike abroad.", session="c")]
    await talk.dream("ana")
    [grown] = await talk.beliefs("ana", level="inductive")
    assert (len(grown.source_ids), grown.confidence) == (4, 0.7)
    await talk.forget(said[0])
    [left] = await talk.beliefs("ana", level="inductive")
    assert (left.id, left.confidence) == (grown.id, 0.67)
    await talk.forget(said[1])
    assert await talk.history("ana", level="inductive") == []


async def test_a_lens_shows_a_conclusion_only_with_all_that_it_rests_on(talk, model):
    await talk.say("ana", "My sister is Leila Haddad.", session="a")
    await talk.say("ana", "Leila Haddad owns a small bakery in Leeds.", session="b", private=True)
    await talk.dream("ana")
    for lens, seen in (
        ({}, 1),
        ({"sessions": ("a", "b")}, 1),
        ({"sessions": ("a",)}, 0),
        ({"private": "none"}, 0),
    ):
        assert len(await talk.known("ana", level="deductive", lens=lens)) == seen


async def test_a_dream_that_breaks_off_goes_on_where_it_stopped(talk, model, engine):
    await hike(talk, "a", "a", "b")
    await talk.say("ana", "My sister is Leila Haddad.")
    await talk.say("ana", "Leila Haddad owns a small bakery in Leeds.")

    async def crash(task):
        model.dreams["pattern"]["hikes"] = HIKES
        raise RuntimeError

    model.dreams["pattern"]["hikes"] = crash
    await requests.schedule(engine.graph, talk.workspace, "ana", "ana", None)
    await run_one_job(engine, talk.workspace)
    assert [run.finished_at for run in await runs(talk)] == [None]
    await run_jobs(engine, talk.workspace)
    [run] = await runs(talk)
    assert run.finished_at
    assert len(model.texts("infer")) == len(set(model.texts("infer")))
    assert len(await talk.known("ana", attribution="inferred")) == 2


@pytest.mark.parametrize(
    ("settings", "dreamt"),
    [
        ({"dream_idle_minutes": 0, "dream_threshold": 3}, 0),
        ({}, 0),
        ({"dream_idle_minutes": 0}, 2),
        ({"dream_idle_minutes": 0, "dream_threshold": 3, "dream_hours": 1e-6}, 2),
        ({"dream_idle_minutes": 0, "dream_threshold": 2, "dream_hours": 0}, 0),
    ],
)
@pytest.mark.alone
async def test_a_dream_is_due_when_the_model_is_idle_and_enough_is_new_or_old(
    talk, family, engine, graph, settings, dreamt
):
    # What other tests left behind is neither work for the model nor due itself.
    await cypher(graph, "MATCH (j:Job {kind: 'derive'}) WHERE j.due IS NOT NULL DETACH DELETE j")
    others = "MATCH (n:Ledger) WHERE n.undreamed_since IS NOT NULL AND n.workspace <> $w"
    await cypher(graph, f"{others} REMOVE n.undreamed_since", w=talk.workspace.uid)
    for _ in range(2):
        await schedule.schedule_due(graph, Settings(**settings))
        assert (await status.wait(graph, talk.workspace, 30)).drained
        await run_jobs(engine, talk.workspace)
    assert len(await runs(talk)) == dreamt


@pytest.fixture
async def on_nights(talk, model):
    model.replies["infer"] = {"ask": "", "follows": "Ana sleeps by day."}
    model.endings["not sleep"] = "another value"
    model.script["not sleep"] = "Ana does not sleep by day."
    await talk.say("ana", "I work night shifts.")


@pytest.mark.parametrize("dreams_between", [True, False])
async def test_what_is_said_outweighs_what_is_likely(talk, on_nights, dreams_between):
    if dreams_between:
        await talk.dream("ana")
        assert await talk.known("ana", level="deductive")
    await talk.say("ana", "I do not sleep by day.")
    await talk.dream("ana")
    assert await talk.known("ana", level="deductive") == []


async def test_an_answer_from_a_likely_conclusion_is_only_likely(talk, on_nights, engine):
    await talk.dream("ana")
    found = await chat.ask(engine, Question("When does Ana sleep?", talk.workspace.lens("ana")))
    assert found.status == "likely"


async def test_a_sensitive_premise_is_not_reasoned_on(talk, model):
    model.replies["life_area"] = {"area": "health"}
    await talk.say("ana", "I have coeliac disease.")
    await talk.dream("ana")
    assert [it.reason for run in await runs(talk) for it in run.attempts] == [Rejected.SENSITIVE]
    assert model.texts("infer") == []


@pytest.mark.parametrize(("chance", "is_barred"), [(0.05, False), (0.4, True)])
async def test_what_lies_near_a_sensitive_topic_is_barred_in_doubt(talk, model, chance, is_barred):
    model.replies["infer"] = {"ask": "", "follows": "Ana needs rice."}
    model.replies["life_area"] = {"area": "health"}
    model.replies["reveals"] = SignedReply({"reveals": False}, model.name, 1 - chance)
    await talk.say("ana", "I cook sushi.")
    await talk.dream("ana")
    assert bool(await talk.known(level="deductive")) != is_barred


@pytest.mark.parametrize(("chance", "is_drawn"), [(0.95, False), (0.995, True)])
async def test_a_new_name_needs_a_surer_verdict(talk, model, chance, is_drawn):
    model.replies["infer"] = {"ask": "", "follows": "Ana can read and speak Norwegian."}
    model.replies["sound"] = SignedReply({"it is": "sound"}, model.name, chance)
    await talk.say("ana", "I teach in Oslo.")
    await talk.dream("ana")
    assert bool(await talk.known(level="deductive")) == is_drawn


async def test_after_a_guess_another_question_is_tried(talk, model):
    model.replies["infer"] = [
        {"ask": "What do they need?", "follows": "Ana needs a torch."},
        {"ask": "When are they busy?", "follows": "Ana sleeps by day."},
    ]
    model.replies["sound"] = [{"it is": "a guess"}, {"it is": "sound"}]
    await talk.say("ana", "I work night shifts.")
    await talk.dream("ana")
    assert await talk.known(level="deductive") == ["Ana sleeps by day. (probably)"]
    offered = [
        it.schema["properties"]["ask"]["enum"] for it in model.tasks if prompt_of(it) == "infer"
    ]
    assert ["What do they need?" in it for it in offered] == [True, False]


async def test_an_excluded_topic_is_not_inferred(talk, on_nights, model, graph):
    policy = {"memory_policy": {"excluded_topics": ["sleep"]}}
    await workspaces.update(graph, talk.workspace, None, policy)
    model.replies["keep"] = {"topic": "sleep", "verdict": "drop"}
    await talk.dream("ana")
    assert [it.reason for run in await runs(talk) for it in run.attempts] == [Rejected.SENSITIVE]


async def test_every_belief_has_its_turn_though_a_dream_is_short_or_a_vector_missing(
    talk, model, engine, graph
):
    engine.settings = engine.settings.model_copy(update={"dream_attempts": 1})
    await talk.say("ana", "I keep bees. I like jazz.")
    unembed = (
        "MATCH (o:Observation {workspace: $w}) WHERE o.id IS NOT NULL REMOVE o.embedding_model"
    )
    await cypher(graph, unembed, w=talk.workspace.uid)
    for _ in range(3):
        await talk.dream("ana")
    assert sorted(model.texts("infer")) == ["Ana keeps bees.", "Ana likes jazz."]
    assert [run.new for run in await runs(talk)] == [1, 1, 0]
