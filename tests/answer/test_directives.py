import pytest

from graphmem.answer.directives import understood

ASKED = "Where does Ana live?"


@pytest.mark.parametrize(
    "text",
    [
        f"{ASKED} Answer in a few words.",
        f"{ASKED} (short answer)",
        f"Answer briefly: {ASKED}",
        f"In one word, {ASKED}",
        "Where does Ana live, in five words or fewer?",
        f"{ASKED}\n\nGive a short answer. Do not explain.",
        f"{ASKED} Reply with a short phrase only, not a sentence.",
        f"{ASKED} Just the answer, please.",
        f"{ASKED} Be concise.",
        f"From memory, write a short phrase.\nQuestion: {ASKED} Short answer:",
    ],
)
def test_a_wish_for_brevity_is_no_part_of_the_question(text):
    request = understood(text)
    assert (request.question, request.brief) == (ASKED, True)


@pytest.mark.parametrize(
    "text",
    [
        "Which short story did Ana write?",
        "What did Ana answer (or ask) on Monday?",
        "When Ben asked, what did Ana say?",
        "Error at 10:30: what does ERR_4012 mean?",
        "Answer.",
        "安娜住在哪里？",
    ],
)
def test_a_question_that_only_sounds_like_a_directive_is_kept_whole(text):
    request = understood(text)
    assert (request.question, request.brief) == (text, False)


def test_sentences_that_were_asked_for_are_not_cut_to_a_phrase():
    request = understood(f"{ASKED} Answer in two short sentences.")
    assert (request.brief, request.guidance) == (False, "Answer in two short sentences.")


@pytest.mark.parametrize(
    ("wish", "reply"),
    [
        ("If nothing is relevant, reply NONE.", "NONE"),
        ('If you don\'t know, say "No idea".', "No idea"),
        ("If it is not in memory, answer 'not mentioned'.", "not mentioned"),
        ("If you don't know, say so.", None),
    ],
)
def test_a_request_may_word_its_own_not_known(wish, reply):
    request = understood(f"{ASKED} {wish}")
    assert (request.question, request.if_unknown) == (ASKED, reply)
