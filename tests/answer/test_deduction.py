import pytest

from graphmem.domain.beliefs import NewConclusion
from graphmem.inference.authorship import SignedReply
from graphmem.store.beliefs import stated

NO_KITTEN = "No, you cannot keep a kitten in the flat."


@pytest.fixture(autouse=True)
async def flat(talk, model):
    await talk.join("ana", "ben")
    await talk.post("ana", "My flat faces north.")
    await talk.post("ana", "The landlord of my flat bans animals.")
    model.replies["answer"] = {"sources": [], "answer": None}
    model.replies["deduce"] = {"because": "The landlord bans animals.", "answer": NO_KITTEN}


@pytest.mark.parametrize(
    ("kind", "chance", "is_given"),
    [("judgement", 0.6, True), ("judgement", 0.3, False), ("fact", 0.6, False), ("fact", 1, True)],
)
async def test_a_sound_deduction_is_likely_and_cites_its_reason(
    talk, model, kind, chance, is_given
):
    verdict = {"it is": "sound" if chance > 0.5 else "a guess"}
    model.replies["plan"] = {"kind": kind}
    model.replies["sound"] = SignedReply(verdict, model.name, max(chance, 1 - chance))
    answer = await talk.ask("ana", "Can I keep a kitten in the flat?")
    assert (answer.status == "likely") == is_given
    assert ("kitten in the flat (likely)." in answer.content) == is_given
    assert [it.quote for it in answer.citations] == [
        "The landlord of my flat bans animals."
    ] * is_given


async def test_the_answer_is_judged_by_its_sources_and_not_by_its_reason(talk, model):
    model.replies["plan"] = {"kind": "judgement"}
    await talk.ask("ana", "Can I keep a kitten in the flat?")
    [judged] = model.texts("sound")
    assert judged.endswith(
        f'you said: "The landlord of my flat bans animals."\nConclusion: {NO_KITTEN}'
    )


async def test_a_reason_that_no_source_gives_proves_nothing(talk, model):
    model.replies["plan"] = {"kind": "judgement"}
    model.replies["deduce"]["because"] = "Cats make you sneeze."
    assert (await talk.ask("ana", "Can I keep a kitten in the flat?")).citations == []


async def test_nothing_is_deduced_of_one_person_from_the_words_of_another(talk, model):
    model.replies["plan"] = {"kind": "judgement"}
    assert (await talk.ask("ana", "Can Ben keep a kitten in the flat?")).citations == []
    assert model.texts("deduce")


async def test_what_happened_is_not_deduced(talk, model):
    model.replies["plan"] = {"kind": "fact"}
    assert (await talk.ask("ana", "Which animals did I keep in the flat?")).citations == []
    assert model.texts("deduce") == []


async def test_a_quotation_does_not_stand_for_a_judgement(talk, model):
    model.replies["plan"] = {"kind": "judgement"}
    model.replies["deduce"] = [None]  # The reply is cut off, so the budget is spent.
    answer = await talk.ask("ana", "Does the landlord of my flat ban animals?")
    assert (answer.status, answer.citations) == ("inconclusive", [])


async def test_a_guess_is_read_only_if_it_bears_on_the_question(talk, model):
    guesses = ["Ana cannot keep a kitten in the flat. (probably)", "Ana likes opera. (probably)"]
    batch = [NewConclusion(observer="ana", observed="ana", content=it) for it in guesses]
    await stated.state(talk.engine.graph, talk.workspace, batch, "guesses")
    model.replies["plan"] = {"kind": "fact"}
    await talk.ask("ana", "Which kitten can I keep in the flat?")
    assert [it in model.texts("answer")[0] for it in guesses] == [True, False]
