"""When a belief ends, and for whom."""

from itertools import permutations

import pytest

from graphmem.domain.beliefs import NewConclusion
from graphmem.domain.ids import new_id
from graphmem.errors import ModelError
from graphmem.inference.authorship import SignedReply
from graphmem.queue.jobs import Job, finish
from graphmem.revise import reviser
from graphmem.store.beliefs.stated import state
from graphmem.worker.runner import HANDLERS
from tests.support.jobs import TAKE, cypher, run_jobs
from tests.support.talk import day

OSLO, PORTO = "Ana lives in Oslo.", "Ana moved to Porto."


@pytest.fixture
async def moved(talk):
    """Cy is out of the room for the move."""
    await talk.join("ana", "ben", "cy")
    await talk.say("ana", "I live in Oslo.", at=day(0))
    await talk.leave("cy")
    return await talk.say("ana", "I moved to Porto.", at=day(10))


async def test_a_belief_ends_only_for_those_who_heard_the_news(talk, moved):
    assert [await talk.known(peer) for peer in ("ana", "ben", "cy")] == [[PORTO], [PORTO], [OSLO]]
    old, new = await talk.beliefs("ben", {"with_ended": True})
    assert (old.until, old.ended_because, old.ended_by) == (day(10), "superseded", new.id)
    edges = "MATCH (:Observation {workspace: $w})-[s:SUPERSEDES]->() RETURN s.observers AS peers"
    assert await cypher(talk.engine.graph, edges, w=talk.workspace.uid) == [
        {"peers": ["ana", "ben"]}
    ]


@pytest.mark.parametrize(
    ("lens", "expected"),
    [
        ({"as_of": day(-1)}, []),
        ({"as_of": day(9)}, [OSLO]),
        ({"as_of": day(10)}, [PORTO]),
        ({"shared_with": ("cy",)}, [OSLO]),
        ({"shared_with": ("ana",)}, [PORTO]),
        ({"shared_with": ("nobody",)}, []),
    ],
)
async def test_a_lens_sees_the_beliefs_that_its_messages_make(talk, moved, lens, expected):
    found = await talk.beliefs("ben", lens)
    assert [(it.content, it.until) for it in found] == [(content, None) for content in expected]


async def test_a_private_change_is_not_given_away_by_what_it_ends(talk):
    await talk.say("ana", "I live in Oslo.", at=day(0))
    await talk.say("ana", "I moved to Porto.", at=day(1), private=True)
    assert await talk.known("ana") == [PORTO]
    assert await talk.known("ana", lens={"private": "none"}) == [OSLO]


@pytest.mark.parametrize("order", list(permutations(range(3))))
async def test_the_order_of_saying_decides_and_not_that_of_posting(talk, order):
    said = ["I live in Oslo.", "I live in Porto.", "I live in Oslo."]
    for index in order:
        await talk.say("ana", said[index], at=day(index))
    found = await talk.beliefs("ana", {"with_ended": True})
    assert [(it.content[13:-1], it.since, it.until) for it in found] == [
        ("Oslo", day(0), day(1)),
        ("Porto", day(1), day(2)),
        ("Oslo", day(2), None),
    ]


async def test_half_of_a_sentence_can_end(talk):
    await talk.say("ana", "I live in Oslo and I have a cat.", at=day(0))
    await talk.say("ana", "I moved to Porto. I have a dog.", at=day(1))
    assert await talk.known("ana") == ["Ana has a cat.", PORTO, "Ana has a dog."]


@pytest.mark.parametrize(
    ("text", "left", "because"),
    [
        ("I never said I live in Oslo.", "Ana never said they live in Oslo.", "retracted"),
        ("Sorry, I meant I live in Bergen.", "Ana lives in Bergen.", "retracted"),
        ("I don't live in Oslo any more.", "Ana doesn't live in Oslo any more.", "superseded"),
    ],
)
async def test_a_denial_revises(talk, script, text, left, because):
    script[text] = left
    await talk.join("ana", "ben")
    await talk.say("ana", "I live in Oslo.")
    await talk.say("ana", text)
    assert await talk.history("ben") == [(OSLO, because), (left, None)]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
async def test_the_model_reads_a_pair_in_the_order_of_saying(talk, engine, order):
    said, model = ["I am vegetarian.", "I eat fish."], engine.models.deriver
    model.endings["Old: Ana is vegetarian.\nNew: Ana eats fish."] = "a change"
    for index in order:
        await talk.say("ana", said[index], at=day(index))
    assert await talk.known("ana") == ["Ana eats fish."]
    assert len(set(model.texts("relate"))) == 1


async def test_the_model_reads_only_the_nearest_few(talk, engine):
    await talk.say("ana", "I keep goats. I keep hens. I keep bees. I keep cats.")
    await talk.say("ana", "I eat fish.")
    assert len(set(engine.models.deriver.texts("relate"))) == 3


@pytest.mark.parametrize(("text", "is_read"), [("I eat fish.", False), ("I sell goats.", True)])
async def test_a_distant_statement_is_read_only_if_it_shares_a_word(talk, engine, text, is_read):
    engine.models.embedder.name = "granite-embedding-97m"
    await talk.say("ana", "I keep goats.")
    await talk.say("ana", text)
    assert bool(engine.models.deriver.texts("relate")) == is_read


async def test_hearsay_disputes_the_subjects_word_until_she_speaks_again(talk):
    await talk.join("ana", "ben")
    await talk.say("ana", "I live in Oslo.", at=day(0))
    await talk.say("ben", "Ana lives in Porto.", at=day(1))
    own, heard = await talk.beliefs("ben", level="explicit")
    [dispute] = await talk.beliefs("ben", level="contradiction")
    assert (dispute.source_ids, dispute.since) == ([own.id, heard.id], day(1))
    assert own.content in dispute.content
    assert heard.content in dispute.content

    await talk.say("ana", "I live in Oslo.", at=day(2))
    assert await talk.known("ben") == [OSLO]
    assert len(await talk.known("ben", lens={"as_of": day(1)})) == 3


async def test_what_cannot_change_is_a_contradiction_unless_it_is_corrected(talk):
    await talk.say("ana", "I was born in Oslo.", at=day(0))
    await talk.say("ana", "I was born in Porto.", at=day(5))
    assert len(await talk.known("ana", level="explicit")) == 2
    assert len(await talk.known("ana", level="contradiction")) == 1
    await talk.say("ana", "Actually, I was born in Porto.", at=day(6))
    assert await talk.known("ana") == ["Ana was born in Porto."]


async def test_a_message_ends_what_a_client_stated_but_not_the_reverse(talk, graph):
    await talk.say("ana", "I work at Acme.")
    stated = [NewConclusion(it, "ana", "ana") for it in ("Lives in Oslo", "Works at Globex")]
    await state(graph, talk.workspace, stated, new_id())
    await run_jobs(talk.engine, talk.workspace)
    await talk.say("ana", "I moved to Porto.", at=None)
    assert await talk.known("ana") == ["Ana works at Acme.", "Works at Globex", PORTO]


async def test_two_workers_who_derive_rivals_at_one_time_still_revise(talk, engine, graph):
    await talk.post("ana", "I live in Oslo.", at=day(0))
    await talk.post("ana", "I moved to Porto.", at=day(1))
    take = TAKE.replace("state: 'pending'", "state: 'pending', kind: 'derive'")
    rows = [await cypher(graph, take, workspace=talk.workspace.uid, token=new_id()) for _ in "ab"]
    jobs = [Job.of(row["job"]) for [row] in rows]
    results = [await HANDLERS["derive"].run(engine, job) for job in jobs]
    for job, result in zip(jobs, results, strict=True):
        await finish(graph, job, result)
    await run_jobs(engine, talk.workspace)
    assert await talk.known("ana") == [PORTO]


async def test_a_revision_keeps_its_progress_and_to_its_own_messages(talk, graph, monkeypatch):
    async def uncompared():
        listed = "MATCH (o:Observation {workspace: $uid}) WHERE o.compared IS NULL RETURN o.content"
        return [it["o.content"] for it in await cypher(graph, listed, uid=uid)]

    async def failing_later(*given):
        if not next(works):
            raise ModelError("It crashed.")
        return await compare(*given)

    def job(*messages):
        return Job("id", "revise", uid, None, [*messages], 1, "token", {})

    uid, compare, works = talk.workspace.uid, reviser.compare, iter([True, False])
    said = [await talk.say("ana", f"I keep {it}.") for it in ("bees", "hens", "goats")]
    await cypher(graph, "MATCH (o:Observation {workspace: $uid}) REMOVE o.compared", uid=uid)
    await reviser.revise(talk.engine, job(said[1].id))
    assert sorted(await uncompared()) == ["Ana keeps bees.", "Ana keeps goats."]
    monkeypatch.setattr(reviser, "compare", failing_later)
    with pytest.raises(ModelError):
        await reviser.revise(talk.engine, job())
    assert len(await uncompared()) == 1
    monkeypatch.undo()
    await reviser.revise(talk.engine, job("a-deleted-message"))
    assert not await uncompared()


@pytest.mark.parametrize(
    ("sureness", "reflection", "ends"),
    [
        (0.99, "still true", True),
        (0.8, "still true", False),
        (0.8, "now false", True),
        (0.6, "now false", False),
    ],
)
async def test_a_second_look_decides_only_where_the_model_is_fairly_sure(
    talk, engine, monkeypatch, sureness, reflection, ends
):
    def relation(task):
        allowed = task.schema["properties"]["old note"]["enum"]
        if "why" not in task.schema["properties"]:
            return SignedReply({"old note": "now false"}, "scripted", sureness)
        return {"old note": reflection if reflection in allowed else "now false"}

    monkeypatch.setattr(engine.models.deriver, "_relation", relation)
    await talk.say("ana", "I am vegetarian.", at=day(0))
    await talk.say("ana", "I eat fish.", at=day(1))
    assert ("Ana is vegetarian." not in await talk.known()) == ends


async def test_a_stay_that_is_said_to_be_passing_ends_no_home(talk, engine):
    engine.models.deriver.endings["Seville"] = "a change"
    await talk.say("ana", "I live in Oslo.", at=day(0))
    await talk.say("ana", "I am in Seville on holiday.", at=day(1))
    assert OSLO in await talk.known()


async def test_a_correction_days_later_ends_what_the_model_finds_it_at_odds_with(talk, engine):
    model = engine.models.deriver
    model.endings["Slovenia"] = "cannot change"
    await talk.say("ana", "My grandad was born in Slovakia.", at=day(0))
    note = {"line": 1, "note": "Ana's grandad was born in Slovenia.", "kind": "family"}
    model.replies["read"] = {"sort": "correction", "notes in": "English", "notes": [note]}
    await talk.say("ana", "Sorry, my grandad was born in Slovenia.", at=day(3))
    assert await talk.known() == [note["note"]]


@pytest.mark.parametrize(
    ("kind", "reflection", "ends"),
    [
        ("event", {"old note": "now false", "how": "another value"}, False),
        ("event", {"old note": "now false", "how": "a change"}, True),
        ("fact", {"old note": "still true"}, False),
    ],
)
async def test_what_happened_ends_only_by_a_change(talk, engine, kind, reflection, ends):
    model, notes = engine.models.deriver, ["Ana camped by a lake.", "Ana camped by a river."]
    sure = SignedReply({"old note": "now false"}, "scripted", 0.99)

    def relation(task):
        verdicts = task.schema["properties"]["old note"]["enum"]
        is_free = "why" in task.schema["properties"] and reflection["old note"] in verdicts
        return reflection if is_free else sure

    model._relation = relation
    for number, (text, its_kind) in enumerate(zip(notes, ["event", kind], strict=True)):
        note = {"line": 1, "note": text, "kind": its_kind}
        model.replies["read"] = {"sort": "news", "notes in": "English", "notes": [note]}
        await talk.say("ana", text.replace("Ana", "I"), at=day(number))
    assert sorted(await talk.known("ana")) == notes[ends:]
