from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from graphmem.answer.notes import Note
from graphmem.answer.voice import CORRECTION, Voice
from graphmem.language.names import Person

PAGE = [Note("Ana keeps bees on a roof.", Person("ana", "Ana"), None, (), date(2024, 1, 1))]
SENTENCES = st.lists(st.sampled_from(["Ana", "keeps", "bees", "on", "kites", "roof."]), max_size=9)


def spoken(draft, proved):
    pieces = []
    voice = Voice(pieces.append)
    for end in range(len(draft) + 1):
        voice.hear("", draft[:end], PAGE)
    early = list(pieces)
    voice.settle(proved)
    return early, "".join(pieces)


def test_words_that_the_notes_have_go_out_before_the_sentence_ends():
    early, whole = spoken("Ana keeps bees on a roof.", "Ana keeps bees on a roof.")
    assert (early, whole) == (["Ana keeps", " bees"], "Ana keeps bees on a roof.")


def test_an_invented_sentence_is_never_begun():
    assert spoken("Ana keeps bees. Ana flies kites. ", "Ana keeps bees.")[1] == "Ana keeps bees."


def test_what_was_sent_and_then_failed_its_proof_is_taken_back():
    assert spoken("Ana keeps kites.", "Not known.")[1] == f"Ana keeps{CORRECTION}Not known."


@given(SENTENCES, SENTENCES)
def test_a_stream_ends_in_the_proved_answer_and_invents_no_word_early(draft, proved):
    early, whole = spoken(" ".join(draft), " ".join(proved))
    assert "kites" not in "".join(early)
    assert whole.split(CORRECTION)[-1] == " ".join(proved)
