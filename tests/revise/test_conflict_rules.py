"""What the rules propose, with models that veto only what is entailed."""

import pytest

from graphmem.revise.relations import RelationJudge, Statement
from graphmem.text.names import Person
from tests.support.models import scripted_models

PAIRS = """
Ana lives in Oslo. | Ana has just relocated to Porto. | changes
Ana's flat is in Camden. | Ana lives in Brighton. | differs
Ana works at Acme. | Ana started a new job at Globex. | changes
Ana works at Acme. | Ana quit their job. | changes
Ana works for Acme Bank. | Acme let Ana go. | changes
Ana is a nurse. | Ana works as a teacher now. | changes
Ana's manager is Priya. | Another reorg, Ana's new manager is Marco. | changes
Ana is dating Tom. | Ana broke up with Tom. | changes
Ana's sister Orla lives in Cork. | According to Ana, Orla has moved to Galway. | changes
Ana's favourite colour is blue. | Ana's favorite color is green. | differs
Ana has two cats. | Ana has three cats. | differs
Ana's title is junior designer. | Ana was bumped up to senior designer. | changes
Ana is a law student at McGill. | Ana graduated from McGill. | changes
Ana tends bar at the Kettle. | Ana worked their last ever shift at the Kettle. | changes
The report is due on 4 October. | The report deadline got pushed to November 1. | changes
Ana smokes. | Ana gave up smoking. | changes
Ana loves olives. | Ana hates olives. | differs
Ana has a cat named Miso. | Ana's cat Miso passed away. | changes
The daily standup is at 9:00. | Standup is at 10:30 now. | changes
The keys are in the drawer. | Ben moved the keys to the shelf. | changes
Ana said: “I live in Oslo.” | Ana said: “I'm living in Porto now.” | changes
Ana lives in Oslo. | Ana never said they live in Oslo. | denies
Ana was born in Oslo. | Ana was born in Porto. | clashes
Ana is an only child. | Ana has an older brother. | clashes
Ana has never been to Japan. | Ana went to Japan in 2019. | clashes
Ana has a cat. | Ana now has a dog. |
Ana's cat is called Pickle. | Ana's cat is called Mochi. |
Ana plays the oboe. | Ana has started playing the piano. |
Ana lives in Oslo. | Ana's sister lives in Porto. |
Ana lives in Oslo. | Ana is thinking of moving to Porto. |
Ana lives in Oslo. | Ana used to live in Porto. |
Ana lives in Oslo. | Ana is living in Porto for a few weeks. |
Ana works at Acme. | Ana also works at Globex. |
Ana drinks tea. | Ana gave up coffee. |
Ana has a cat and a dog. | Ana's dog died. |
Ana has two bikes. | Ana sold their bike. |
Ana ran a race. | Ana does not run races any more. |
The billing service runs on port 7040. | The search service now runs on port 8080. |
"""


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
async def test_what_a_later_statement_does_to_an_earlier(line):
    *texts, expected = (part.strip() for part in line.split("|"))
    earlier, later = (Statement(text, text, Person("ana", "Ana")) for text in texts)
    assert await RelationJudge(scripted_models()).conflict_kind(later, earlier) == (
        expected or None
    )


def said(text):
    return Statement(text, text, Person("ana", "Ana"))


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("a change", "changes"),
        ("another value", "differs"),
        ("cannot change", "clashes"),
        (0, None),
    ],
)
async def test_the_model_says_what_no_rule_can(how, expected):
    models = scripted_models()
    models.deriver.endings["Emacs"] = how
    later, earlier = said("Ana benutzt jetzt Emacs."), said("Ana uses Vim.")
    assert await RelationJudge(models).conflict_kind(later, earlier) == expected
    assert await RelationJudge(models).conflict_kind(later, earlier, is_near=False) is None


async def test_the_model_overrules_a_rule():
    models = scripted_models()
    models.deriver.replies["relate"] = {"old note": "still true"}
    later, earlier = said("Ana moved to Billing."), said("Ana moved to Oslo.")
    assert await RelationJudge(scripted_models()).conflict_kind(later, earlier) == "changes"
    assert await RelationJudge(models).conflict_kind(later, earlier) is None
