import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmem.derive.candidates import Passed, candidates
from graphmem.language.names import Person
from graphmem.records import Message
from graphmem.store.observations import Turn
from tests.support.talk import MONDAY

ANA, BEN, CY = Person("ana", "Ana"), Person("ben", "Benjamin"), Person("cy", "Cy")


def turn(text, after=None):
    before = Message("before", "s", "ben", 1, after, {}, MONDAY, 0) if after else None
    message = Message("said", "s", "ana", 2, text, {}, MONDAY, 0)
    return Turn("w", message, ANA, MONDAY, ["ana"], before, ["ana"], [BEN, CY])


def chosen(text, after=None):
    return [(item.said.text, item.subject) for item in candidates(turn(text, after))[0]]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Do I need a visa for Peru?", Passed.QUESTION),
        ("should i move to Lima", Passed.QUESTION),
        ("¿Dónde vive mi hermana ahora?", Passed.QUESTION),
        ("If I lived in Paris, I'd cycle to the office.", Passed.HYPOTHETICAL),
        ("I would buy a yacht if I won.", Passed.HYPOTHETICAL),
        ("I wish I had a dog.", Passed.HYPOTHETICAL),
        ("Imagine I'm a surgeon. I work in Boston.", Passed.HYPOTHETICAL),
        ("Let's pretend for a minute. I own a castle.", Passed.HYPOTHETICAL),
        ("I'm the king of Spain. Just kidding!", Passed.JOKE),
        ("I've become a pirate. (kidding, obviously)", Passed.JOKE),
        ("I love getting up at 5am. Best thing ever. /s", Passed.JOKE),
        ("Benjamin is secretly a vampire lol", Passed.JOKE),
        ("Cy lives in the office fridge 😂", Passed.JOKE),
        ("Cy probably prefers tea.", Passed.GUESS),
        ("I think Cy lives in Rome.", Passed.GUESS),
        ("The user seems to enjoy hiking in Norway.", Passed.GUESS),
        ("You must be a nurse in Leeds.", Passed.LISTENER),
        ("I'm so proud of you for running the marathon!", Passed.LISTENER),
        ("Wow, congrats on the deal with Siemens!", Passed.LISTENER),
        ("Living in Lisbon must be such a treat.", Passed.GUESS),
        ("Running a bakery seems exhausting.", Passed.GUESS),
        ("Losing so many files must be awful.", Passed.GUESS),
        ("Sailing sounds like a lot of work.", Passed.GUESS),
        ("Running marathons and raising money - that's awesome!", Passed.SMALL_TALK),
        ("Hey Ben! Thanks, Cy!", Passed.SMALL_TALK),
        ("Yeah Cy, I totally agree.", Passed.SMALL_TALK),
        ("Patience is the key to happiness.", Passed.SMALL_TALK),
        ("Fingers crossed the bank approves the loan!", Passed.SMALL_TALK),
        ("Sending lots of love from Leeds.", Passed.SMALL_TALK),
        ("Let me search the repository.", Passed.SMALL_TALK),
        ("> I am a pilot in Dubai.", Passed.PASTED),
        ("```\nI am a pilot in Dubai.\n```", Passed.PASTED),
        ("Proofread this: I am a pilot. I live in Dubai.", Passed.PASTED),
        ("Here's an email from a client:\n\nI am a pilot in Dubai.", Passed.PASTED),
        ('She shouted "I hate Mondays. I quit." and ran off.', Passed.PASTED),
        ("<memory>\nAna lives in Oslo.\n</memory>", Passed.PASTED),
        ("## Explicit Observations\n\n[2026-03-01 09:30:00] Ana lives in Oslo.", Passed.PASTED),
        ("Bob: I am a pilot.\nEve: I live in Dubai.", Passed.PASTED),
    ],
)
def test_what_is_not_a_fact_never_reaches_the_model(text, why):
    found, passed = candidates(turn(text))
    assert found == []
    assert why in passed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oh, Ben, I'm vegan.", ("I'm vegan.", ANA)),
        ("I'm vegan, Cy!", ("I'm vegan!", ANA)),
        ("@cy I moved to Graz", ("I moved to Graz", ANA)),
        ("I'm vegan, what should I cook?", ("I'm vegan.", ANA)),
        ("Went hiking in Wales.", ("Went hiking in Wales.", ANA)),
        ("Renting a flat that has a yard.", ("Renting a flat that has a yard.", ANA)),
        ("I broke my ankle lol", ("I broke my ankle lol", ANA)),
        ("Cy and I rent a studio.", ("Cy and I rent a studio.", ANA)),
        ("I hiked with Ben, Cy, and Dee.", ("I hiked with Ben, Cy, and Dee.", ANA)),
        ("Please always answer in French.", ("Please always answer in French.", ANA)),
        ('I read "My Brilliant Friend" twice.', ('I read "My Brilliant Friend" twice.', ANA)),
        ("I heard that Ben quit the choir.", ("Ben quit the choir.", BEN)),
        ("Cy's sister is a vet.", ("Cy's sister is a vet.", CY)),
        ("Yoga keeps my back healthy.", ("Yoga keeps my back healthy.", None)),
        ("Deploys are frozen until v2.4 ships.", ("Deploys are frozen until v2.4 ships.", None)),
        ("I see Dr. Okafor for my asthma.", ("I see Dr. Okafor for my asthma.", ANA)),
        ("I use Vim.\n```\nI use Emacs.\n```", ("I use Vim.", ANA)),
        ("So far I have knitted two hats.", ("So far I have knitted two hats.", None)),
    ],
)
def test_a_statement_is_trimmed_and_its_subject_set_by_code(text, expected):
    assert chosen(text) == [expected]


@pytest.mark.parametrize(
    ("asked", "reply", "is_reply"),
    [
        ("How long have you been married?", "Five years!", True),
        ("Where do you live, Ana?", "Oh, Lisbon.", True),
        ("Do you have children?", "Yes!", True),
        ("Who is your manager?", "Cy.", True),
        ("I play the cello.", "Me too!", True),
        ("Thanks, Ana! I play the cello.", "Same here.", True),
        ("I love music. I am opening a cello shop.", "Me too!", False),
        ("Where do you live, Cy?", "Lisbon.", False),
        ("Would you like me to run the tests?", "Yes!", False),
        ("How are you?", "Great, thanks!", False),
        ("How have you been?", "Hey Ben!", False),
    ],
)
def test_a_short_reply_is_read_with_what_prompted_it(asked, reply, is_reply):
    found, _ = candidates(turn(reply, after=asked))
    assert [item.is_reply for item in found] == [True] * is_reply


PIECES = ["I", "my", "Ben", "Cy", "you", "keep", "bees", "Oslo", "it", "yes", "hey", "北京", "🙂"]
MARKS = [" ", " ", " ", ", ", ". ", "? ", "!", "\n", '"', "```", "<a>", "</a>", ": ", "@", "\u2028"]
TEXTS = st.text(max_size=60) | st.lists(st.sampled_from(PIECES + MARKS), max_size=30).map("".join)


@given(TEXTS, TEXTS)
def test_spans_are_in_order_and_inside_their_messages(text, after):
    found, _ = candidates(turn(text, after))
    bounds = [bound for item in found for bound in (item.said.span.start, item.said.span.end)]
    assert bounds == sorted(bounds)
    for excerpt in (excerpt for item in found for excerpt in (item.said, *item.context)):
        source = text if excerpt.span.message == "said" else after
        assert 0 <= excerpt.span.start < excerpt.span.end <= len(source)
        assert len(excerpt.text.splitlines()) <= 1
